"""The cost of sound in CPU time, with OpenAL's mixing included: a goods train passing a listener at the lineside.

The loopback device mixes on the caller's thread, so one clock covers what a game spreads over two threads.
"""

import time
from pathlib import Path

from benchmarks.unit import Result
from demo.install import demo_folder
from tests.viewer3d.sound.listening import CAR_M, Listener, Staged, car, setting_of
from viewer3d.sound.streams import TICK_S

_SECONDS, _FPS = 12.0, 60
_SPEED_MPS = 15.0


def frame_ms(cars: int) -> float:
    """Every tenth car is an engine at full power, and all are braking on a curve, so that each has all to say."""
    looks = [car("hopper" if number % 10 else "diesel") for number in range(cars)]
    doings = {"running": 1, "throttle": 1, "rpm": 0.7, "cylinder": 0.3, "curvature_pm": 1 / 250}
    front_m = (cars * CAR_M - _SPEED_MPS * _SECONDS) / 2
    train = Staged(*looks, front_m=front_m, speed_mps=_SPEED_MPS, eye=(8, 2, 0), **doings)
    demo = demo_folder()
    with Listener(setting_of(demo / "ROUTES" / "LAKES", demo)) as listener:
        listener.hear(train, 1.0)
        moments = [train(TICK_S) for _ in range(round(_SECONDS / TICK_S))]
        began_s = time.process_time()
        for moment in moments:
            listener.tick(moment)
        return 1000 * (time.process_time() - began_s) / (_SECONDS * _FPS)


def measure(content: Path, unit_s: float) -> list[Result]:
    few_ms, many_ms = (min(frame_ms(cars) for _ in range(3)) for cars in (20, 200))
    return [
        Result("Sound in a frame, 20 cars, all threads", few_ms / (1000 * unit_s), "U", 0.0035),
        Result("The same with 200 cars", many_ms / (1000 * unit_s), "U", 0.0035),
        Result("200 cars against 20", many_ms / few_ms, "x", 1.3),
    ]
