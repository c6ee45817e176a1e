"""What the track monitor makes of the line ahead."""

import math
import random

import numpy as np
import pytest

from common.units import KMH
from simulator.queries import Ahead, Mark, MarkKind
from viewer3d.frame import Tone
from viewer3d.panels.monitor import monitor_of


def signal(distance_m, aspect, kmh=math.inf):
    return Mark(distance_m, MarkKind.SIGNAL, kmh * KMH, aspect=aspect)


def limit(distance_m, kmh):
    return Mark(distance_m, MarkKind.LIMIT, kmh * KMH)


def shown(*marks, brake_m=math.inf, metric=True):
    return monitor_of(Ahead(marks, brake_m, ""), 20.0, 100 * KMH, metric=metric)


def words(monitor):
    return [(sign.distance, sign.label, sign.speed) for sign in monitor.signs if sign.distance]


def test_it_says_each_thing_once_and_nothing_of_signals_beyond_a_red():
    monitor = shown(
        signal(100, 7),
        signal(200, 7),
        limit(300, 100),
        limit(400, 40),
        signal(400, 4, 40),
        Mark(900, MarkKind.STOP, 0.0, "Zawada"),
        Mark(1250, MarkKind.AUTHORITY, 0.0),
        signal(1250, 0, 0),
        signal(1500, 7),
    )
    assert words(monitor) == [
        ("100 m", "Clear", ""),
        ("400 m", "Caution", "40"),
        ("900 m", "Zawada", ""),
        ("1.2 km", "Stop", ""),
    ]
    assert [sign.tone for sign in monitor.signs if sign.is_lamp] == [Tone.GOOD, Tone.CAUTION, Tone.DANGER, Tone.GOOD]
    assert monitor.clear_to == 0.5


def test_a_red_that_the_train_may_pass_is_a_caution_in_the_player_s_units():
    assert words(shown(signal(100, 0, 32.2), metric=False)) == [("328 ft", "Caution", "20")]


@pytest.mark.parametrize("seed", range(10))
def test_in_a_crowd_no_labels_overlap_and_the_red_is_never_left_out(seed):
    chance = random.Random(seed)
    places_m = sorted(chance.uniform(0, chance.choice((50, 4900))) for _ in range(chance.randrange(2, 30)))
    monitor = shown(*(limit(at_m, 10 + index) for index, at_m in enumerate(places_m)), signal(4990, 0, 0))
    heights = [sign.label_at for sign in monitor.signs]
    assert 0 <= min(heights) < max(heights) <= 1 + 1e-9
    assert np.diff(heights).min() * 252 >= 18  # Points: the strip's length, and a speed board's height.
    assert monitor.signs[-1].label == "Stop"


@pytest.mark.parametrize(
    ("brake_m", "told"),
    [
        (math.inf, ("", Tone.DIM)),
        (900, ("Brake in 900 m", Tone.DIM)),
        (150, ("Brake in 150 m", Tone.CAUTION)),
        (-5, ("Brake now", Tone.DANGER)),
    ],
)
def test_it_says_where_to_brake(brake_m, told):
    monitor = shown(brake_m=brake_m)
    assert (monitor.brake, monitor.brake_tone) == told
