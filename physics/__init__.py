"""Rolling stock and its laws of motion. Knows nothing of the track database or of rendering."""
