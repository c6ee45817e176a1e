"""Stations and lines, the routes through them, and who travels. Nothing here knows of track or of files."""
