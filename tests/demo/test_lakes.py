"""Saves of released versions were made on the Lakes Line, so all that they depend on must stay as it was."""

import pytest

from run.start import StartOptions, resolve_start
from simulator.saves import fingerprint_of

PARTS = ("the track", "the path", "the signals", "the trains", "where the trains start", "the schedule", "the events")
RELEASED = {
    "1_morning": (1277237587, 1843613871, 2191990659, 3710619581, 1328040035, 2784943550, 696494500),
    "2_steam": (1277237587, 1843613871, 2191990659, 1236645352, 2991239449, 781718620, 696494500),
    "3_electric": (1277237587, 3866343388, 2191990659, 468751662, 4215196483, 2370395304, 696494500),
    "4_goods": (1277237587, 3866343388, 2191990659, 4163069811, 3069935428, 4172265829, 696494500),
}


@pytest.mark.parametrize("activity", RELEASED)
def test_an_activity_has_the_fingerprint_that_released_saves_hold(demo_content, activity, log):
    start = resolve_start(StartOptions(str(demo_content / "ROUTES" / "LAKES"), activity=activity))
    shape = fingerprint_of(start.scenario, ()).shape
    assert {part: shape[part] for part in PARTS} == dict(zip(PARTS, RELEASED[activity], strict=True))
    assert log.lines() == []
