"""What the driver is shown: the handles, the gauges, and why the train will not move."""

from collections.abc import Iterator

import numpy as np

from common.units import GRAVITY_MPS2
from common.wording import counted
from physics.controls import FIRING, Control, Gauge, Handle, Quantity
from physics.driving import Forces, forces, tractive_force_n
from physics.events import PENALTY_CAUSES
from physics.kernels.steam import FIRE_KGPM2, water_glass
from physics.records import Motive, Row, Valve
from physics.train import TrainDynamics

_ALWAYS = (
    Control.REVERSER,
    Control.THROTTLE,
    Control.GEAR,
    Control.TRAIN_BRAKE,
    Control.ENGINE_BRAKE,
    Control.DYNAMIC_BRAKE,
    Control.PANTOGRAPH,
)
_WHEN_ON = (
    Control.SANDER,
    Control.BAIL_OFF,
    Control.HANDBRAKES,
    Control.RETAINERS,
    Control.CYLINDER_COCKS,
    Control.DOORS_LEFT,
    Control.DOORS_RIGHT,
)
_WHEN_OFF = (Control.BREAKER, Control.DIESEL_ENGINE, Control.HELPER_ENGINES)
_CRAWLING_MPS = 0.5


def handles(train: TrainDynamics) -> tuple[Handle, ...]:
    """The main handles, and any other that is away from its usual place."""
    desk, cab = train.desk, train.cab
    if not desk:
        return ()
    shown = [*_ALWAYS, *(each for each in _WHEN_ON if cab[each]), *(each for each in _WHEN_OFF if not cab[each])]
    if cab["manual_firing"]:
        shown += FIRING
    return tuple(
        Handle(each, desk.label(each), float(cab[each] / desk.levers[each].top), desk.text(each))
        for each in shown
        if each in desk.levers
    )


def gauges(train: TrainDynamics) -> tuple[Gauge, ...]:
    engine = train.engine_of(train.lead)
    if engine is None:
        return ()
    lead = train.rows[train.lead]
    readings = [*_brake_readings(train, lead), *_engine_readings(engine)]
    effort_n = train.facing * train.rows["traction_n"].sum()
    readings.append(("Tractive effort", Quantity.FORCE, effort_n))
    own = train.cars[train.lead].gauges(lead["memory"])
    return (*(Gauge(label, quantity, float(value) + 0.0) for label, quantity, value in readings), *own)


def _brake_readings(train: TrainDynamics, lead: Row) -> Iterator[tuple[str, Quantity, float]]:
    cab, tail = train.cab, train.rows[0 if train.lead > len(train.cars) // 2 else -1]
    quantity, sign = (Quantity.VACUUM, -1) if cab["vacuum"] else (Quantity.PRESSURE, 1)
    if not cab["vacuum"]:
        yield "Main reservoir", quantity, cab["main_pa"]
        yield "Equalising reservoir", quantity, cab["equalising_pa"]
    yield "Brake pipe", quantity, max(sign * lead["pipe_pa"], 0)
    if len(train.cars) > 1:
        yield "Brake pipe at rear", quantity, max(sign * tail["pipe_pa"], 0)
    if cab["vacuum"]:
        yield "Engine brake force", Quantity.FRACTION, lead["cylinder_pa"] / lead["reference_pa"]
    else:
        yield "Brake cylinder", quantity, lead["cylinder_pa"]


def _engine_readings(engine: Row) -> Iterator[tuple[str, Quantity, float]]:
    if engine["motive"] == Motive.DIESEL:
        yield "Engine speed", Quantity.RPM, engine["rpm"]
        yield "Fuel", Quantity.FRACTION, engine["fuel_m3"] / engine["tank_m3"]
    elif engine["motive"] == Motive.STEAM:
        yield "Boiler", Quantity.PRESSURE, engine["boiler_pa"]
        yield "Steam chest", Quantity.PRESSURE, engine["chest_pa"]
        yield "Water glass", Quantity.FRACTION, min(max(glass_share(engine), 0), 1)
        yield "Fire", Quantity.FRACTION, fire_share(engine)
        yield "Coal", Quantity.FRACTION, engine["coal_kg"] / engine["max_coal_kg"]
        yield "Water", Quantity.FRACTION, engine["water_kg"] / engine["max_water_kg"]


def glass_share(engine: Row) -> float:
    return water_glass(engine["boiler_kg"], engine["boiler_m3"])


def fire_share(engine: Row) -> float:
    return float(engine["fire_kg"] / (engine["grate_m2"] * FIRE_KGPM2))


def advice(train: TrainDynamics) -> str:
    """The first thing that keeps the train from moving, or else whatever needs attention now; "" if nothing does."""
    if not train.desk:
        return "This train has no engine to drive"
    now = forces(train)
    speed_mps = train.mean_speed_mps * train.facing
    causes = [_alarms(train, now)]
    if train.cab["throttle"] or abs(speed_mps) < _CRAWLING_MPS:
        causes.append(_lack_of_power(train))
    if abs(speed_mps) < _CRAWLING_MPS or (train.cab["throttle"] and speed_mps * train.cab["reverser"] < 0):
        causes.append(_hindrances(train, now))
    return next((cause for each in causes for cause in each), "")


def _alarms(train: TrainDynamics, now: Forces) -> Iterator[str]:
    cab, rows = train.cab, train.rows
    if rows["derailed"].any():
        yield "The train is off the rails"
    if cab["penalty"]:
        yield f"Penalty brake: {PENALTY_CAUSES[cab['penalty']]}. Stop, and shut the throttle"
    if cab["tripped"]:
        yield "Emergency brake: stop, then move the train brake handle to reset it"
    if cab["over_s"]:
        yield "Overspeed: slow down, or the brakes will apply"
    if cab["idle_s"] > cab["alarm_s"]:
        yield "Alerter: press its button, or the brakes will apply"
    if (cab["doors_left"] or cab["doors_right"]) and (cab["throttle"] or abs(train.mean_speed_mps) > _CRAWLING_MPS):
        yield f"The {'left' if cab['doors_left'] else 'right'} doors are open: shut them"
    if now.slipping:
        yield "Wheel slip: ease the power, or use sand"
    if rows["sliding"].any():
        yield "The wheels are sliding: ease the brakes"
    engine = train.engine_of(train.lead)
    if engine is not None and engine["motive"] == Motive.STEAM and not engine["plug_melted"]:
        if glass_share(engine) < 0.1:
            yield "The boiler is low on water: " + ("use an injector" if engine["water_kg"] else "take water")
        if glass_share(engine) > 1.1:
            yield "The boiler is too full: shut the injectors"


def _lack_of_power(train: TrainDynamics) -> Iterator[str]:
    cab = train.cab
    engines = [engine for engine in train.engines if engine["motive"] != Motive.NONE]
    if not engines:
        yield "This train has no engine"
    for engine in engines:
        if engine["motive"] == Motive.STEAM and engine["boiler_pa"] < engine["max_boiler_pa"] / 2:
            yield f"Not enough steam: {_why_no_steam(engine)}"
    if train.engines["powered"].any():
        return
    engine = engines[0]
    if engine["motive"] == Motive.DIESEL:
        stopped = "The diesel engine is starting" if cab["diesel_engine"] else "The diesel engine is stopped: start it"
        yield stopped if engine["fuel_m3"] else "The fuel tank is empty"
    elif engine["motive"] != Motive.ELECTRIC:
        yield "The motors have no supply"
    elif engine["pantograph"] < 1:
        yield "The pantograph is rising" if cab["pantograph"] else "The pantograph is down: raise it"
    elif not train.rows[engine["car"]]["wired"]:
        yield "This track is not electrified"
    else:
        yield "The circuit breaker is closing" if cab["breaker"] else "The circuit breaker is open: close it"


def _why_no_steam(engine: Row) -> str:
    if engine["plug_melted"]:
        return "the boiler ran dry and the fire is out"
    if not engine["coal_kg"]:
        return "there is no coal"
    return "the fire needs coal" if fire_share(engine) < 0.5 else "shut the regulator and let the pressure build"


def _hindrances(train: TrainDynamics, now: Forces) -> Iterator[str]:
    cab = train.cab
    if not cab["reverser"]:
        yield "The cut-off is in mid gear: wind it forward" if cab["steam_cab"] else "The reverser is in neutral"
    yield from _brakes_on(train, now)
    if cab["dynamic_brake"]:
        yield "The dynamic brake is on: take it off"
    if not cab["gear"]:
        yield "The gearbox is in neutral: select a gear"
    way = 1 if cab["reverser"] > 0 else -1
    needed_n = now.resistance_n - way * now.gravity_n
    if not cab["throttle"]:
        yield "Open the regulator" if cab["steam_cab"] else "Open the throttle"
    if needed_n > max(tractive_force_n(train, 0.0), now.traction_n):
        gradient = -way * now.gravity_n / (train.mass_kg * GRAVITY_MPS2)
        yield (
            f"The train is too heavy for this {gradient:.1%} gradient"
            if gradient > 0.0005
            else "The train is too heavy"
        )
    if needed_n > now.traction_n and cab["steam_cab"] and abs(cab["reverser"]) < 0.5:
        yield "The cut-off is too short to start the train: lengthen it"
    if needed_n > now.traction_n and cab["throttle"] < 1:
        yield "The train needs more power to start here"


def _brakes_on(train: TrainDynamics, now: Forces) -> Iterator[str]:
    cab, rows = train.cab, train.rows
    if cab["ep_demand"] or (cab["lowest_pa"] < cab["system_pa"] and rows["automatic_pa"].any()):
        yield "The train brake is on: release it"
    if cab["straight_most"] and (cab["straight_least"] or rows[train.lead]["straight_pa"]):
        yield "The engine brake is on: release it"
    if rows["handbrake"].any():
        yield f"Handbrakes are on {_cars(rows['handbrake'])}: release them"
    if now.brake_n < 0.002 * GRAVITY_MPS2 * train.mass_kg:
        return
    braking = rows["cylinder_pa"] > 0
    leaking = (rows["rear_cock"] > rows["hose"]) | (rows["front_cock"] > np.roll(rows["hose"], 1))
    if leaking.any():
        yield f"The brake pipe is open at car {leaking.argmax() + 1}: connect the hoses, which shuts the cock"
    if (cut_off := braking & (rows["linked"] == 0) & (rows["valve"] != Valve.MANUAL)).any():
        yield f"The brake pipe does not reach {_cars(cut_off)}: connect the hoses"
    if (braking & (rows["retained_pa"] > 0)).any():
        yield "The retainers are holding the brakes on: set them to exhaust"
    if not cab["vacuum"] and cab["main_pa"] < cab["system_pa"]:
        yield "The main reservoir is low: wait for the compressor"
    charged = np.abs(np.abs(rows["pipe_pa"]) - cab["system_pa"]).max() < 0.005 * cab["system_pa"]
    if charged and (stuck := rows["applied"] & braking).any():
        yield f"The brakes are overcharged on {_cars(stuck)}: recharge the brakes"
    yield f"The brakes are still releasing on {_cars(braking)}"


def _cars(marked: Row) -> str:
    return counted(int(np.count_nonzero(marked)), "car")
