"""A run that is saved and resumed anywhere is the run that was never broken."""

import random

import pytest

from physics.controls import Control
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator import commands as to
from simulator.keeping import pack, unpack
from simulator.queries import ListTrains, LookAhead

DEMO_STARTS = {
    "first activity": {},
    "goods": {"activity": "4_goods"},
    "steam, exploring": {"route": "Lakes Line", "consist": "footplate_steam"},
    "quick drive": {"origin": "Aldermere", "destination": "Kirkfell", "consist": "footplate_unit"},
}
MEDDLING = (
    to.MoveControl(Control.THROTTLE, 1),
    to.MoveControl(Control.TRAIN_BRAKE, -1),
    to.ReleaseControl(Control.TRAIN_BRAKE),
    to.EmergencyBrake(),
    to.ThrowPoints(ahead=True),
    to.Uncouple(),
    to.ChangeCab(),
    to.SetManual(True),
    to.AskToPass(),
    to.TakeOver(),
)


def check_resumes_anywhere(start, seed, breaks, longest_s, meddling=()):
    """At each break the state goes into a new simulator, one that is behind, or one that has run on far beyond it."""
    chance, unbroken, broken, spare = random.Random(seed), *(build_simulator(start) for _ in range(3))
    for number in range(breaks):
        command = chance.choice(meddling) if meddling and number % 2 else to.SetAutopilot(True)
        seconds = chance.randrange(1, round(50 * longest_s)) / 50
        for simulator in (unbroken, broken):
            simulator.apply(command)
            simulator.update(seconds)
        expected_hash = unbroken.state_hash
        assert broken.state_hash == expected_hash, f"after break {number}, {command}"
        state = pack(broken)
        broken.update(chance.randrange(60 if number % 4 == 0 else 5))
        for look in (broken.snapshot, lambda: broken.query(LookAhead()), lambda: broken.query(ListTrains())):  # noqa: B023
            look()
        broken, spare = (build_simulator(start), spare) if number % 4 == 3 else (spare, broken)
        unpack(broken, state)
        assert broken.state_hash == expected_hash, f"at break {number}, {command}"
        seen, expected = broken.snapshot(), unbroken.snapshot()
        assert (seen.cab, seen.activity) == (expected.cab, expected.activity)
    assert unbroken.snapshot().cab.distance_m > 100


@pytest.mark.parametrize(("meddling", "longest_s"), [((), 80), (MEDDLING, 25)], ids=["on autopilot", "meddled with"])
@pytest.mark.parametrize("name", DEMO_STARTS)
def test_the_demo_resumes_anywhere(demo_content, name, meddling, longest_s):
    check_resumes_anywhere(resolve_start(StartOptions(**DEMO_STARTS[name])), 1, 20, longest_s, meddling)


@pytest.mark.parametrize(("meddling", "longest_s"), [((), 300), (MEDDLING, 80)], ids=["on autopilot", "meddled with"])
def test_a_real_activity_with_traffic_resumes_anywhere(real_content, meddling, longest_s):
    route = next(folder for folder in (real_content / "ROUTES").iterdir() if "roztocze" in folder.name.lower())
    start = resolve_start(StartOptions(str(route), activity="test Rejowiec - Zamosc"))
    check_resumes_anywhere(start, 2, 16, longest_s, meddling)
