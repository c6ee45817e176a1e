"""The track: its geometry, the graph of points and buffer stops, and paths along it."""
