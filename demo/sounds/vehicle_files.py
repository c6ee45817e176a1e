"""The sound files of the demo's engines, cabs, coaches and wagons, and of the track under them.

A cab's file has only what is in the cab. The engine and the wheels are heard there from outside, through the walls.
"""

from common.arrays import F64
from demo.sounds import motors, running_gear, steam
from demo.sounds.streams import Point, Shelf, above, always, between, curve, now_and_then, pitch, upon
from demo.sounds.synthesis import Held
from msts.sound import Camera, Curve, SoundGroup, Stream, Variable
from msts.sound_events import Event

_SPEED, _FIRST, _SECOND, _THIRD = Variable.SPEED, Variable.VARIABLE1, Variable.VARIABLE2, Variable.VARIABLE3
_RUNNING = Event.POWER_ON, Event.POWER_OFF
_HORN = Event.HORN_ON, Event.HORN_OFF
_ENGINE_M, _CAR_M, _TRACK_M = 1500.0, 400.0, 700.0
_GALLOP_FROM = 25.0
"""Ten times the turns a second above which single beats give way to a loop."""


def vehicle_files(shelf: Shelf) -> dict[str, SoundGroup]:
    gear, fittings, gears = _running_gear(shelf), _engine_fittings(shelf), shelf.keep("gears", motors.gears())
    doors = [
        upon([event], (shelf.keep(name, running_gear.doors(opening=event is Event.DOORS_OPENED)),), 0.5)
        for event, name in ((Event.DOORS_OPENED, "doors_open"), (Event.DOORS_SHUT, "doors_shut"))
    ]
    motor_fittings = _motor_fittings(shelf)
    drumming = shelf.keep("cabin", running_gear.cabin())
    body = always(
        drumming, 0.5, curve(_SPEED, (0, 0.04), (10, 0.25), (45, 0.9)), pitched=pitch(_SPEED, (0, 0.8), (60, 1.4))
    )
    desk = [body, *_desk(shelf)]
    engines = {
        "diesel": [*_diesel(shelf, gears), *motor_fittings],
        "electric": [*_electric(shelf, gears), *motor_fittings, *doors],
        "steam": _steam(shelf),
    }
    cabs = {"diesel": desk, "electric": desk, "steam": [*desk, *_footplate(shelf)]}
    return {
        **{f"{kind}_eng": _outside([*streams, *fittings, *gear], _ENGINE_M) for kind, streams in engines.items()},
        **{f"{kind}_cab": _inside(streams, Camera.CAB) for kind, streams in cabs.items()},
        "coach": _outside([*gear, *doors], _CAR_M),
        "wagon": _outside(gear, _CAR_M),
        "coach_inside": _inside([body], Camera.PASSENGER),
        **_tracks(shelf),
    }


def _outside(streams: list[Stream], reach_m: float) -> SoundGroup:
    return SoundGroup(tuple(streams), start_m=reach_m, stop_m=reach_m)


def _inside(streams: list[Stream], camera: Camera) -> SoundGroup:
    return SoundGroup(tuple(streams), frozenset({camera}), placed=False)


def _diesel(shelf: Shelf, gears: str) -> list[Stream]:
    """Three recordings of the engine, each bent to its true speed, fade into one another as it rises."""
    idle_rpm, full_rpm = motors.IDLE_RPM, motors.FULL_RPM
    half_rpm = (idle_rpm + full_rpm) / 2
    layers: list[tuple[float, F64 | Held, tuple[Point, ...]]] = [
        (idle_rpm, motors.diesel_idle(), ((0, 0.42), (0.15, 0.45), (0.4, 0))),
        (half_rpm, motors.diesel(half_rpm, 0.55), ((0.05, 0), (0.35, 0.6), (0.6, 0.68), (0.85, 0))),
        (full_rpm, motors.diesel(full_rpm, 1.0), ((0.55, 0), (0.8, 0.8), (1, 0.95))),
    ]
    engine = [
        between(
            *_RUNNING,
            shelf.keep(f"diesel_{rpm:.0f}", sound),
            1.0,
            curve(_SECOND, *levels),
            pitched=pitch(_SECOND, (0, idle_rpm / rpm), (1, full_rpm / rpm)),
        )
        for rpm, sound, levels in layers
    ]
    boost = curve(_SECOND, (0.1, 0), (0.5, 0.35), (1, 1)), curve(_FIRST, (0, 0.4), (1, 1))
    turbo = shelf.keep("turbo", motors.turbocharger())
    return [
        *engine,
        above(_SECOND, 0.1, turbo, 0.17, *boost, pitched=pitch(_SECOND, (0, 0.4), (1, 1.35))),
        _geared(gears, 0.16, curve(_FIRST, (0, 0.3), (1, 1))),
        between(*_HORN, shelf.keep("horn_low", motors.horn((311.0, 370.0))), 1.6),
    ]


def _geared(wave: str, volume: float, load: Curve) -> Stream:
    in_step = pitch(_SPEED, (0, 0), (5 * motors.GEAR_MPS, 5))
    return above(
        _SPEED, 0.5, wave, volume, load, curve(_SPEED, (0.5, 0), (8, 0.8), (25, 1), (70, 0.4)), pitched=in_step
    )


def _electric(shelf: Shelf, gears: str) -> list[Stream]:
    effort, motor = curve(_SECOND, (0, 0), (10, 0.5), (100, 1)), shelf.keep("motor", motors.traction_motor())
    return [
        between(*_RUNNING, shelf.keep("transformer", motors.transformer()), 0.2),
        above(_SECOND, 0.5, shelf.keep("inverter", motors.inverter()), 0.15, effort, curve(_SPEED, (3, 1), (9, 0))),
        _geared(motor, 0.36, effort),
        _geared(motor, 0.3, curve(_THIRD, (0, 0), (1, 1))),
        _geared(gears, 0.2, curve(_SECOND, (0, 0.4), (100, 1))),
        between(*_HORN, shelf.keep("horn_high", motors.horn((370.0, 466.0))), 1.6),
        upon([Event.PANTOGRAPH_UP], (shelf.keep("pantograph_up", motors.pantograph(rising=True)),), 0.6),
        upon([Event.PANTOGRAPH_DOWN], (shelf.keep("pantograph_down", motors.pantograph(rising=False)),), 0.6),
    ]


def _motor_fittings(shelf: Shelf) -> list[Stream]:
    fans, braking = shelf.keep("brake_fans", motors.brake_fans()), curve(_THIRD, (0, 0.3), (1, 1))
    return [
        between(Event.COMPRESSOR_ON, Event.COMPRESSOR_OFF, shelf.keep("compressor", motors.compressor()), 0.25),
        between(
            Event.DYNAMIC_BRAKE_ON,
            Event.DYNAMIC_BRAKE_OFF,
            fans,
            0.35,
            braking,
            pitched=pitch(_THIRD, (0, 0.7), (1, 1.2)),
        ),
    ]


def _steam(shelf: Shelf) -> list[Stream]:
    work, slowly = (
        curve(_SECOND, (0, 0.1), (25, 0.55), (80, 1)),
        curve(_FIRST, (_GALLOP_FROM, 1), (_GALLOP_FROM + 0.3, 0)),
    )
    sharper = pitch(_FIRST, (0, 0.85), (_GALLOP_FROM, 1.15))
    beats = [
        upon(range(Event.FIRST_BEAT + n, Event.FIRST_BEAT + 16, 4), (wave,), volume, work, slowly, pitched=sharper)
        for n, (wave, volume) in enumerate(
            zip(shelf.keep_all("beat", map(steam.beat, range(4))), (1, 0.75, 0.88, 0.7), strict=True)
        )
    ]
    in_step = pitch(_FIRST, (0, 0), (40 * steam.GALLOP_TURNS_PER_S, 4))
    fast = curve(_FIRST, (_GALLOP_FROM, 0), (_GALLOP_FROM + 0.3, 1))
    rods = shelf.keep("motion", steam.motion())
    injector = shelf.keep("injector", steam.injector())
    return [
        *beats,
        always(shelf.keep("gallop", steam.gallop()), 0.95, work, fast, pitched=in_step),
        always(shelf.keep("simmer", steam.simmer()), 0.16, curve(_THIRD, (0, 0.6), (100, 1))),
        always(rods, 0.22, curve(_SPEED, (1, 0), (4, 1), (12, 1), (16, 0)), pitched=pitch(_SPEED, (0, 0), (20, 4))),
        between(*_HORN, shelf.keep("whistle", steam.whistle()), 1.6),
        between(Event.BLOWER_ON, Event.BLOWER_OFF, shelf.keep("blower", steam.blower()), 0.22),
        between(Event.INJECTOR_1_ON, Event.INJECTOR_1_OFF, injector, 0.08),
        between(Event.INJECTOR_2_ON, Event.INJECTOR_2_OFF, injector, 0.08, pitched=pitch(_SPEED, (0, 0.9))),
        between(
            Event.COCKS_OPENED,
            Event.COCKS_SHUT,
            shelf.keep("cocks", steam.cocks()),
            0.5,
            curve(_SECOND, (0, 0.05), (40, 1)),
        ),
        between(Event.SAFETY_VALVE_ON, Event.SAFETY_VALVE_OFF, shelf.keep("safety_valve", steam.safety_valve()), 0.6),
    ]


def _footplate(shelf: Shelf) -> list[Stream]:
    shovel, valve = (shelf.keep("shovel", steam.shovel()),), (shelf.keep("valve", running_gear.click(260)),)
    return [
        upon([Event.SHOVELLED], shovel, 0.5),
        now_and_then((5, 11), shovel, 0.4, curve(_THIRD, (15, 0), (30, 1))),
        upon([Event.FIRE_DOOR_OPENED, Event.FIRE_DOOR_SHUT], (shelf.keep("fire_door", steam.fire_door()),), 0.35),
        upon([Event.DAMPER_MOVED, Event.BLOWER_MOVED, Event.COCKS_MOVED], valve, 0.25),
    ]


def _engine_fittings(shelf: Shelf) -> list[Stream]:
    return [
        between(Event.BELL_ON, Event.BELL_OFF, shelf.keep("bell", running_gear.ringing(660, 0.8)), 0.6),
        between(Event.SANDER_ON, Event.SANDER_OFF, shelf.keep("sander", running_gear.air(75, 4500)), 0.15),
    ]


def _running_gear(shelf: Shelf) -> list[Stream]:
    clanks, puff = (
        shelf.keep_all("coupling", map(running_gear.coupling, range(3))),
        shelf.keep("puff", running_gear.air_puff()),
    )
    applied = curve(Variable.BRAKE_CYL, (4, 0), (45, 1))
    squeal, shoes = (
        shelf.keep("brake_squeal", running_gear.brake_squeal()),
        shelf.keep("shoes", running_gear.brake_shoes()),
    )
    return [
        above(Variable.BRAKE_CYL, 4, squeal, 0.2, applied, curve(_SPEED, (0.05, 0), (0.6, 1), (3, 0.7), (7, 0))),
        above(Variable.BRAKE_CYL, 4, shoes, 0.16, applied, curve(_SPEED, (0, 0), (5, 0.7), (25, 1))),
        between(
            Event.TIGHT_CURVE_ENTERED,
            Event.TIGHT_CURVE_LEFT,
            shelf.keep("flanges", running_gear.flanges()),
            0.22,
            curve(Variable.CURVE_FORCE, (0, 0), (1500, 0.5), (15_000, 1)),
        ),
        upon([Event.BRAKE_RELEASING], (puff,), 0.2),
        upon([Event.COUPLED], clanks, 1.0),
        upon([Event.UNCOUPLED], (shelf.keep("hose", running_gear.air_puff(0.7)),), 0.7),
        upon([Event.SLACK_TAKEN_UP], clanks, 0.35),
    ]


def _desk(shelf: Shelf) -> list[Stream]:
    clicks = [
        (380, 0.3, [Event.THROTTLE_MOVED, Event.DYNAMIC_BRAKE_MOVED]),
        (220, 0.35, [Event.REVERSER_MOVED]),
        (300, 0.25, [Event.TRAIN_BRAKE_MOVED, Event.ENGINE_BRAKE_MOVED]),
        (900, 0.2, [Event.LIGHT_SWITCHED, Event.CAB_LIGHT_SWITCHED, Event.PANTOGRAPH_SWITCHED, Event.ALERTER_RESET]),
    ]
    return [
        *(upon(events, (shelf.keep(f"click_{hz}", running_gear.click(hz)),), volume) for hz, volume, events in clicks),
        between(Event.PIPE_FALLING, Event.PIPE_STEADY, shelf.keep("air_out", running_gear.air(76, 2600)), 0.11),
        between(Event.PIPE_RISING, Event.PIPE_STEADY, shelf.keep("air_in", running_gear.air(77, 1100)), 0.07),
        between(Event.WIPERS_ON, Event.WIPERS_OFF, shelf.keep("wipers", running_gear.wipers()), 0.2),
        between(Event.ALERTER_ON, Event.ALERTER_OFF, shelf.keep("alerter", running_gear.alerter()), 0.35),
    ]


def _tracks(shelf: Shelf) -> dict[str, SoundGroup]:
    """Rolling noise grows with about the speed to the power of one and a half. Fast lines have no joints."""
    roar = curve(_SPEED, (0.2, 0), (3, 0.07), (10, 0.22), (25, 0.6), (45, 1))
    rising, blows = (
        pitch(_SPEED, (0, 0.55), (25, 1), (80, 1.6)),
        curve(_SPEED, (0, 0.1), (5, 0.45), (20, 1), (38, 1), (50, 0)),
    )
    joints = shelf.keep_all("joint", map(running_gear.joint, range(4)))
    track = [
        always(shelf.keep("rolling", running_gear.rolling()), 0.4, roar, pitched=rising),
        *(
            upon([Event.FIRST_AXLE + n], joints, 0.6, blows, pitched=pitch(_SPEED, (0, 0.8), (40, 1.2)))
            for n in range(4)
        ),
    ]
    extras = {"tunnel": running_gear.tunnel(), "bridge": running_gear.girders()}
    return {"track": _outside(track, _TRACK_M)} | {
        name: _outside([*track, always(shelf.keep(name, sound), 0.9, roar)], _TRACK_M) for name, sound in extras.items()
    }
