"""Signals and their scripts, temporary speed limits and level crossings."""
