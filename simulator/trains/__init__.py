"""Trains on the track, and their drivers."""
