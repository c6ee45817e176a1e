"""The layouts that the renderer and its draw kernel agree on, apart from both so that the renderer needs no numba."""

import numpy as np

STATE = np.dtype(
    [
        ("program", "u4"),  # 0 if the surface is not drawn.
        ("source", "u4"),  # Blend factors, or 0. What is blended writes no depth.
        ("target", "u4"),
        ("behind", "u4"),  # Apply the polygon offset.
        ("by_coverage", "u4"),  # Alpha says how many of a pixel's samples are drawn.
    ]
)
"""How one `Surface` is drawn."""

VARIANT_BINDING = 1
"""Of the block `Painted` in `materials.glsl`."""

INSTANCE_FLOATS = 13
INSTANCE_ATTRIBUTES = ((3, 4, 0), (4, 4, 4), (5, 4, 8), (6, 1, 12))
"""The location in `placing.glsl`, the number of floats and the first float of each."""
