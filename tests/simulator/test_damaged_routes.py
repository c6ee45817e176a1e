"""A damaged track database or path either gives a train that drives, or is refused in words."""

import random
import shutil

import numpy as np
import pytest

from common.errors import ContentError
from msts import catalog
from msts.content import Content
from msts.route import load_route
from simulator.commands import SetAutopilot, ThrowPoints
from simulator.scenario import load_scenario
from simulator.simulator import Simulator
from tests.msts.damage import damage_words

ROUNDS = 15


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("pattern", ["*.tdb", "PATHS/outward.pat", "tsection.dat"])
def test_a_damaged_route_drives_or_is_refused(demo_content, tmp_path, pattern):
    folder, chance = tmp_path / "ROUTES" / "r", random.Random(1)
    shutil.copytree(
        catalog.route_folders(demo_content)[0], folder, ignore=shutil.ignore_patterns("*.ace", "*.s", "TILES")
    )
    (file,) = folder.glob(pattern)
    intact, route, driven = file.read_text("utf-16").encode(), load_route(folder), 0
    for _ in range(ROUNDS):
        file.write_bytes(damage_words(intact, chance))
        try:
            scenario = load_scenario(
                Content(folder, demo_content), route, folder / "PATHS/outward.pat", None, runs_on=True
            )
        except ContentError:
            continue
        simulator = Simulator(scenario)
        simulator.apply(SetAutopilot(True))
        for _ in range(4):
            simulator.update(10)
            simulator.apply(ThrowPoints(ahead=True))
            assert np.isfinite(simulator.snapshot().trains[0].bogie_position_m).all()
        driven += 1
    assert driven > ROUNDS / 2
