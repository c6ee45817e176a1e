"""Where each vehicle's lamps, exhausts and seats are, in the terms of its `.eng` or `.wag`."""

from collections.abc import Iterator

from msgspec.structs import replace

from demo.models.mesh import Point
from demo.stock import carriages, diesel, steam
from msts.stock_looks import Argb, Conditions, Emitter, Light, steady_light

TREAD_M = 0.05
"""Where wheels touch the rail in a shape: its origin is put 0.275 m above the track's line, and the rail is 0.325 m."""

_BRIGHT, _DIM, _RED, _OIL = Argb(0xFFFFF6E0), Argb(0x90FFE6B0), Argb(0xE0FF1408), Argb(0xC8FFD890)
_UP = (0.0, 1.0, 0.0)
_HEADS, _TAILS = {1: 2, -1: 5}, {1: 4, -1: 3}
"""By the end of the vehicle, the `Unit` condition under which it leads the train, and under which it trails."""


def _placed(point: Point, side: int = 1, end: int = 1) -> Point:
    return round(point[0] * side * end, 3), round(point[1] + TREAD_M, 3), round(point[2] * end, 3)


def _cab_end(
    end: int, headlamp: Point, marker: Point | None, tail: Point | None, colour: Argb = _BRIGHT
) -> Iterator[Light]:
    unit = _HEADS[end]
    yield steady_light(
        Conditions(4, unit), _placed((0.0, 2.2, headlamp[2] + 0.3), 1, end), colour, 110.0, angle_deg=24.0
    )
    for side in (1, -1) if headlamp[0] else (1,):
        yield steady_light(Conditions(2, unit), _placed(headlamp, side, end), _DIM, 0.26)
        yield steady_light(Conditions(3, unit), _placed(headlamp, side, end), colour, 0.34)
    for side in (1, -1):
        if marker:
            yield steady_light(Conditions(4, unit), _placed(marker, side, end), _DIM, 0.2)
        if tail:
            yield _tail_lamp(tail, side, end)


def _tail_lamp(place: Point, side: int, end: int) -> Light:
    return steady_light(Conditions(unit=_TAILS[end], service=2), _placed(place, side, end), _RED, 0.2)


def _flashing(light: Light) -> Light:
    on = replace(light.states[0], duration_s=0.3)
    return replace(light, states=(on, replace(on, colour=Argb(0x20FF1408), duration_s=0.2)))


DIESEL_LIGHTS = tuple(
    light for end in (1, -1) for light in _cab_end(end, diesel.HEADLAMP_M, diesel.MARKER_M, diesel.TAIL_LAMP_M)
)
UNIT_LIGHTS = tuple(_cab_end(1, carriages.HEADLAMP_M, None, carriages.TAIL_LAMP_M))
STEAM_LIGHTS = tuple(_cab_end(1, steam.HEADLAMP_M, None, None, _OIL))
COACH_LIGHTS = tuple(_tail_lamp(carriages.COACH_TAIL_LAMP_M, end, end) for end in (1, -1))
WAGON_LIGHTS = tuple(_flashing(_tail_lamp((0.55, 1.15, 6.85), 1, end)) for end in (1, -1))

EXHAUSTS = tuple(
    Emitter(f"Exhaust{number}", _placed(place), _UP, 0.35) for number, place in enumerate(diesel.EXHAUSTS_M, 1)
)
STEAM_EMITTERS = (
    Emitter("StackFX", _placed(steam.CHIMNEY_TOP), _UP, 0.48),
    *(Emitter("CylindersFX", _placed(steam.COCKS_M, side), (0.7 * side, 0.0, 1.0), 0.1) for side in (1, -1)),
    Emitter("SafetyValvesFX", _placed(steam.SAFETY_VALVE_M), _UP, 0.1),
    Emitter("WhistleFX", _placed(steam.WHISTLE_M), _UP, 0.08),
    Emitter("Injectors1FX", _placed(steam.INJECTOR_M), (0.5, -0.5, 0.0), 0.08),
)
