"""What the HUD tells a driver who is shunting: which way, with which key, and in whose units."""

import pytest

from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.activity.views import TakeTally
from simulator.commands import SetAutopilot, TakeOver, Uncouple
from simulator.queries import ListTrains
from tests.simulator.runs import run_until, said, set_controls
from tests.viewer3d.roles.stage import Stage
from viewer3d.panels.readouts import in_units
from viewer3d.scene import Scene


@pytest.mark.parametrize(
    ("text", "imperial"),
    [
        ("Stop in 100 m: Train 12 must come through", "Stop in 328 ft: Train 12 must come through"),
        ("Set back 1207 m", "Set back 0.7 mi"),
        ("Collision at 16 km/h", "Collision at 10 mph"),
        ("Wait 3 minutes for the 1M 20 mail", "Wait 3 minutes for the 1M 20 mail"),
    ],
)
def test_the_simulators_figures_are_shown_in_the_players_units(text, imperial):
    assert (in_units(text, metric=True), in_units(text, metric=False)) == (text, imperial)


@pytest.fixture
def coupled_on(demo_content):
    simulator = build_simulator(resolve_start(StartOptions(activity="4_shunting", living_world=False)))
    simulator.apply(SetAutopilot(True))
    run_until(simulator, lambda snapshot: len(snapshot.trains[0].speed_mps) > 1, step_s=0.1)
    simulator.apply(SetAutopilot(False))
    set_controls(simulator, throttle=0, reverser=0, engine_brake=1)
    simulator.update(10)
    assert "The path reverses here" in said(simulator)
    return simulator


def test_a_driver_who_has_coupled_on_is_told_to_set_back(coupled_on):
    stage = Stage(simulator=coupled_on, metric=False)
    stage.frame()
    assert (stage.hud.driving.advice_keys, stage.hud.messages[0]) == ("S", "Set back 0.3 mi to where the path reverses")
    stage.tap("J")
    assert stage.hud.messages[-1] == "Join or part this hose: be a brakeman first, with 6"


def test_an_engine_that_is_left_against_its_wagons_stays_in_service(coupled_on):
    coupled_on.apply(Uncouple())
    coupled_on.update(1)
    coupled_on.apply(TakeOver())
    coupled_on.update(30)
    assert not coupled_on.query(TakeTally()).stuck
    assert [row.speed_mps > 1 for row in coupled_on.query(ListTrains()) if row.working == 0] == [True]


def test_an_empty_sky_is_explained_until_the_scenery_is_there():
    stage = Stage()
    stage.scene = Scene(grounds={(9, 9): None})
    assert stage.frame().said == "Loading the scenery"
    stage.scene = Scene(grounds={(0, 0): None})
    assert "Loading the scenery" not in stage.frame().hud.messages
