"""Turns the description of the route into track, land and scenery."""
