"""Checks dependencies, sets up what is missing and starts the menu. Standard library only."""
