"""The aircraft and airports of the rival airlines, and their sounds."""
