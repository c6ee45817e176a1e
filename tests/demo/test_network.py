"""The made-up network is an ordinary route, on which every train gets to its end."""

import shutil

from demo.network import write_network
from run.start import StartOptions, resolve_start
from simulator.activity.views import TakeTally
from simulator.commands import SetAutopilot
from simulator.dispatch import dispatcher
from simulator.dispatch.corridor import Corridor
from simulator.queries import TakeStock
from simulator.simulator import Simulator


def test_two_districts_load_cleanly_and_their_timetable_finishes(tmp_path, demo_content, log, monkeypatch):
    shutil.copytree(demo_content / "GLOBAL", tmp_path / "GLOBAL", ignore=shutil.ignore_patterns("TEXTURES"))
    route = write_network(tmp_path, scale=0.3, seed=5)
    simulator = Simulator(resolve_start(StartOptions(str(route), timetable="all_day", living_world=False)).scenario)
    simulator.apply(SetAutopilot(True))
    laid_s = []
    monkeypatch.setattr(dispatcher, "Corridor", lambda *of: laid_s.append(round(simulator.clock_s)) or Corridor(*of))
    while not (tally := simulator.query(TakeTally())).is_over:
        for _ in range(300):
            simulator.update(1.0)
    both_ways_in_each_district, expresses = 2 * 4 * 6, 2
    assert tally.finished == 2 * both_ways_in_each_district + expresses
    assert not (tally.stuck or tally.passed_at_danger or simulator.query(TakeStock()).collisions or log.lines())
    assert len(set(laid_s)) == len(laid_s) > 10, "corridors are made a second apart"
    assert all(clock_s % 60 for clock_s in laid_s), "and not on the minute, when their trains are due"
