"""The layouts that the renderer and its draw kernel agree on, apart from both so that the renderer needs no numba."""

import numpy as np

STATE = np.dtype([("program", "u4"), ("depth_write", "u4"), ("source", "u4"), ("target", "u4"), ("behind", "u4")])
"""How one `Surface` is drawn. `source` and `target` are blend factors, or 0. `behind` applies the polygon offset."""

INSTANCE_BYTES = 48
INSTANCE_LOCATIONS = (3, 4, 5)
"""Of `in_row_x`, `in_row_y` and `in_row_z` in `object.vert`."""
