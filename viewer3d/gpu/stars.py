"""The stars: the brightest and the best-known figures in their true places, and fainter ones at random."""

import numpy as np

from common.arrays import F32

_FAINT = 2600
_NAMED = (  # Right ascension in hours, declination in degrees, and magnitude.
    # Sirius, Canopus, Alpha and Beta Centauri, Arcturus, Vega, Capella, Procyon, Achernar, Altair, Aldebaran, Antares.
    (6.75, -16.7, -1.5), (6.40, -52.7, -0.7), (14.66, -60.8, -0.3), (14.06, -60.4, 0.6), (14.26, 19.2, 0.0),
    (18.62, 38.8, 0.0), (5.28, 46.0, 0.1), (7.66, 5.2, 0.3), (1.63, -57.2, 0.5), (19.85, 8.9, 0.8), (4.60, 16.5, 0.9),
    (16.49, -26.4, 1.0),
    # Spica, Pollux, Castor, Fomalhaut, Deneb, Regulus, Polaris.
    (13.42, -11.2, 1.0), (7.76, 28.0, 1.1), (7.58, 31.9, 1.6), (22.96, -29.6, 1.2), (20.69, 45.3, 1.3),
    (10.14, 12.0, 1.4), (2.53, 89.3, 2.0),
    # Orion.
    (5.24, -8.2, 0.1), (5.92, 7.4, 0.5), (5.42, 6.3, 1.6), (5.60, -1.2, 1.7), (5.68, -1.9, 1.8), (5.53, -0.3, 2.2),
    (5.80, -9.7, 2.1),
    # The Plough.
    (11.06, 61.8, 1.8), (11.03, 56.4, 2.4), (11.90, 53.7, 2.4), (12.26, 57.0, 3.3), (12.90, 56.0, 1.8),
    (13.40, 54.9, 2.2), (13.79, 49.3, 1.9),
    # Cassiopeia.
    (0.15, 59.1, 2.3), (0.68, 56.5, 2.2), (0.95, 60.7, 2.4), (1.43, 60.2, 2.7), (1.91, 63.7, 3.4),
    # The Southern Cross.
    (12.44, -63.1, 0.8), (12.80, -59.7, 1.3), (12.52, -57.1, 1.6), (12.25, -58.7, 2.8),
)  # fmt: skip


def star_table() -> F32:
    """(n, 4): the way to each, by the axes in `almanac.Heavens`, and its brightness on the screen."""
    hours, degrees, magnitudes = np.array(_NAMED).T
    turn, height, rarity = np.random.default_rng(3).random((3, _FAINT))
    along_r = np.append(hours / 24, turn) * 2 * np.pi
    above_r = np.append(np.radians(degrees), np.arcsin(2 * height - 1))
    magnitudes = np.append(magnitudes, np.maximum(5.5 + 2 * np.log10(rarity + 1e-9), 2.8))
    flat = np.cos(above_r)
    columns = flat * np.cos(along_r), flat * np.sin(along_r), np.sin(above_r), np.minimum(1.9 * 0.68**magnitudes, 1.6)
    return np.stack(columns, axis=1).astype(np.float32)
