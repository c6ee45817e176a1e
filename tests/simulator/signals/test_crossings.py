"""Trains near a level crossing."""

from pytest import approx

from simulator.signals.crossings import crossing_approaches
from simulator.signals.plan import Plan

PLAN = Plan(crossings_on={4: [(200.0, 77)]})
NORTH, SOUTH = ([2, 4], [0, 1000, 2000]), ([5, 3], [0, 1000, 2000])
"""The crossing is at 1200 m going north, and at 800 m going south."""


def test_a_crossing_knows_how_soon_a_train_comes_from_either_side():
    assert crossing_approaches(PLAN, [(*NORTH, 500, 590, 20)]) == {77: approx((600, 30))}
    assert crossing_approaches(PLAN, [(*SOUTH, 100, 190, 20)]) == {77: approx((600, 30))}
    assert crossing_approaches(PLAN, [(*NORTH, 1310, 1400, -10)]) == {77: approx((100, 10))}


def test_it_is_held_by_a_train_that_stands_on_it_whatever_else_comes():
    assert crossing_approaches(PLAN, [(*NORTH, 1150, 1250, 0), (*SOUTH, 100, 190, 20)]) == {77: (0, 0)}


def test_it_is_freed_by_a_train_that_has_passed_or_stands_short():
    assert crossing_approaches(PLAN, [(*NORTH, 1220, 1400, 20), (*NORTH, 1000, 1100, 0)]) == {}
