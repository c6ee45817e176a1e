"""No figure in a cab's file, however absurd, stops the game."""

import random

import numpy as np

from physics.controls import Control
from tests.viewer3d.cabs.bench import RED, strip
from viewer3d.cabs.meanings import MEANINGS, UNITS

KINDS = "Dial Gauge Firebox Lever TwoState CombinedControl MultiStateDisplay ORTSAnimatedDisplay Digital DigitalClock"
KEYS = """Position ScaleRange ScalePos Pivot Area NumFrames NumPositions NumValues Orientation DirIncrease ORTSAngle
    Accuracy AccuracySwitch LeadingZeros Justification ORTSFont ORTSCycleTime MouseControl States"""
FIGURES = ("0", "0", "1", "1", "2", "3", "-1", "0.5", "40", "300", "-700", "1e-300", "1e300", "-1e300", "70000")


def odd_controls(seed, count):
    chance = random.Random(seed)

    def keys():
        for key in chance.sample(KEYS.split(), 14):
            yield f"{key} ( {' '.join(chance.choices(FIGURES, k=chance.randrange(6)))} )"
        yield f"Type ( {chance.choice(list(MEANINGS))} ) Units ( {chance.choice(list(UNITS))} )"
        yield f"Style ( {chance.choice(('POINTER', 'SOLID', 'ONOFF'))} ) Graphic ( a.ace ) FuelCoal ( a.ace )"

    return " ".join(f"{chance.choice(KINDS.split())} ( {' '.join(keys())} )" for _ in range(count))


def test_a_cab_of_absurd_figures_is_drawn_and_can_be_pointed_at(cab, seed=1):
    bench = cab(odd_controls(seed, 120), {"a.ace": strip(RED, RED)})
    bench.hint = Control.THROTTLE
    bench.run_up_to(1).set(wipers=1, dynamic_brake=1)
    assert len(bench.spots()) > 60
    for spot in bench.spots()[::4]:
        at = np.reshape(spot.area, (2, 2)).mean(axis=0) * 480
        bench.point(*at, down=True).point(*at + 30)
    assert np.isfinite(np.frombuffer(bench.shown.quads, np.float32)).all()
    assert np.isfinite(bench.aim[1:]).all()
