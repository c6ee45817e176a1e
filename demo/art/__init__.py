"""Paints the textures of nature and of the track, from seeded noise."""
