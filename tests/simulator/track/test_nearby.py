"""Looking only at the candidates finds all that looking at every point would."""

import numpy as np
import pytest

from simulator.track.nearby import Nearby


@pytest.mark.parametrize("size_m", [(50_000, 10, 500), (500, 10, 50_000)])
def test_all_within_reach_are_among_a_few_candidates(size_m):
    points_m = np.random.default_rng(1).random((2000, 3)) * size_m
    points_m[7] = np.nan
    nearby = Nearby(points_m)
    for point_m in points_m[:50]:
        within = np.flatnonzero(np.hypot(*(points_m - point_m)[:, ::2].T) <= 300)
        found = nearby.candidates(point_m, 300)
        assert set(within) <= set(found) and len(found) < 100
