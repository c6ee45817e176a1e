"""Builds the bundled route and trains as ordinary MSTS files. They also stand in for missing content."""
