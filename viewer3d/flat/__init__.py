"""Flat viewers, the map and the tower panel, and the frame that shows them anywhere. Start with `seam`."""
