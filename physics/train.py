"""`TrainDynamics`: a train of separate cars, its handles, and the ways its make-up can change.

    train = TrainDynamics(cars)
    train.set(Control.REVERSER, 1); train.set(Control.TRAIN_BRAKE, 0); train.set(Control.THROTTLE, 0.5)
    train.advance(Line.level(), ticks=500)

All its state is in three arrays. Car 0 is the front, towards rising distance on the `Line`.
"""

import copy
import math
from collections.abc import Mapping, Sequence

import numpy as np

from common.arrays import F64, Bools, Records
from common.conditions import Weather
from msts.stock import Supply
from physics import events
from physics.car_rows import car_row, link
from physics.cars import CarTick, Locomotive, TrainCar
from physics.charging import charge_brakes, convert_brakes, idle_cab
from physics.controls import Control
from physics.desk import Desk
from physics.engine_rows import engine_rows
from physics.kernels import step
from physics.kernels.pipe import COCK_OPEN_PAM3PS
from physics.line import Line
from physics.records import CAR, DERAILED, LINK, STANDING_MPS, Penalty, Row, Valve
from physics.refuelling import refuel
from physics.repairs import is_vacuum

_LINK_FIELDS = [name for name, *_ in LINK]
_SIGNED_FIELDS = ("position_m", "speed_mps", "rolled_m", "roll_r", "gravity_n", "traction_n", "extra_force_n")
_WEATHERS = list(Weather)
_HOLDING_LEVEL = 0.85
_NO_CAB = "This train has no cab to drive from"


class TrainDynamics:
    def __init__(
        self,
        cars: Sequence[TrainCar],
        flipped: Sequence[bool] | None = None,
        *,
        front_m: float = 0.0,
        speed_mps: float = 0.0,
        driven: bool = True,
        weather: Weather = Weather.CLEAR,
    ) -> None:
        """A driven train starts ready to go: held by its brakes, or with them off if it is already moving."""
        self.cars = tuple(cars)
        drivable = [(not car.has_cab, place) for place, car in enumerate(cars) if isinstance(car, Locomotive)]
        lead = min(drivable)[1] if driven and drivable else -1
        vacuum = is_vacuum(cars[max(lead, 0)].wagon.brakes)
        made = {id(car): car_row(car, vacuum).tobytes() for car in {id(car): car for car in cars}.values()}
        self.rows: Records = np.frombuffer(bytearray().join(made[id(car)] for car in cars), CAR)
        self.engines = engine_rows(cars)
        self.cabs: Records = idle_cab(vacuum)
        self.cab: Row = self.cabs[0]
        self.weather = weather
        rows = self.rows
        rows["flipped"], rows["speed_mps"] = False if flipped is None else flipped, speed_mps
        rows["position_m"] = front_m - np.cumsum(rows["length_m"]) + rows["length_m"] / 2
        for place in range(len(cars) - 1):
            link(rows[place], rows[place + 1], cars[place], cars[place + 1])
        self._refit()
        self.connect_hoses(True)
        rows["flow_limit_pam3ps"] = COCK_OPEN_PAM3PS
        if lead >= 0:
            self.take_cab(lead)
        self._start_brakes(0.0 if speed_mps else _HOLDING_LEVEL)

    # What it is doing

    @property
    def position_m(self) -> F64:
        return self.rows["position_m"]

    @property
    def speed_mps(self) -> F64:
        return self.rows["speed_mps"]

    @property
    def rolled_m(self) -> F64:
        return self.rows["rolled_m"]

    @property
    def roll_r(self) -> F64:
        return self.rows["roll_r"]

    @property
    def coupler_force_n(self) -> F64:
        """Behind each car; tension is positive."""
        return self.rows["coupler_n"]

    @property
    def pipe_pa(self) -> F64:
        return self.rows["pipe_pa"]

    @property
    def cylinder_pa(self) -> F64:
        return self.rows["cylinder_pa"]

    @property
    def flipped(self) -> Bools:
        return self.rows["flipped"].astype(bool)

    @property
    def derailed(self) -> Bools:
        return self.rows["derailed"].astype(bool)

    @property
    def front_m(self) -> float:
        return float(self.rows[0]["position_m"] + self.cars[0].length_m / 2)

    @property
    def rear_m(self) -> float:
        return float(self.rows[-1]["position_m"] - self.cars[-1].length_m / 2)

    @property
    def mean_speed_mps(self) -> float:
        return float((self.rows["speed_mps"] * self._shares).sum())

    @property
    def lead(self) -> int:
        """The car whose cab is in use, or -1."""
        return int(self.cab["lead"])

    @property
    def facing(self) -> int:
        return int(self.cab["facing"])

    @property
    def graduated_release(self) -> bool:
        return bool(self.desk and self.desk.graduated_release)

    @property
    def weather(self) -> Weather:
        return _WEATHERS[int(self.cab["weather"])]

    @weather.setter
    def weather(self, weather: Weather) -> None:
        self.cab["weather"] = _WEATHERS.index(weather)

    @property
    def speed_limit_mps(self) -> float:
        return float(self.cab["speed_limit_mps"])

    @speed_limit_mps.setter
    def speed_limit_mps(self, limit_mps: float) -> None:
        self.cab["speed_limit_mps"] = limit_mps

    def engine_of(self, car: int) -> Row | None:
        return self._engine_at.get(car)

    # Time

    def settle(self, line: Line) -> None:
        """Reads the line under each car. Every car holds itself, so the couplers start with no load."""
        step.advance(self.rows, self.engines, self.cabs, *line, 0)

    def advance(self, line: Line, ticks: int) -> int:
        """Returns the ticks done: fewer than asked only if there is an event to take."""
        done = 0
        while done < ticks:
            busy = self.desk is not None and self.desk.is_busy()
            if not (busy or self._hooked):
                return done + step.advance(self.rows, self.engines, self.cabs, *line, ticks - done)
            if self.desk and busy:
                self.desk.tick()
            self._run_hooks()
            before = self.rows["events"].copy()
            done += step.advance(self.rows, self.engines, self.cabs, *line, 1)
            if (self.rows["events"] != before).any():
                break
        return done

    def take_events(self) -> list[events.Event]:
        if not np.count_nonzero(self.rows["events"]):
            return []
        return events.take_events(self.rows, Penalty(self.cab["penalty"]))

    def arrays(self) -> dict[str, Records]:
        return {"cars": self.rows, "engines": self.engines, "cab": self.cabs}

    def restore(self, arrays: Mapping[str, Records]) -> None:
        """From the `arrays` of a train of the same cars."""
        for name, array in self.arrays().items():
            array[:] = arrays[name]
        self._refit()

    # Handles. Each returns a message for the player.

    def has(self, control: Control) -> bool:
        return self.desk is not None and control in self.desk.levers

    def value(self, control: Control) -> float:
        return float(self.cab[control])

    def move(self, control: Control, direction: int) -> str:
        return self.desk.move(control, direction) if self.desk else _NO_CAB

    def release(self, control: Control) -> str:
        return self.desk.release(control) if self.desk else ""

    def set(self, control: Control, value: float) -> str:
        return self.desk.set(control, value) if self.desk else _NO_CAB

    def toggle(self, control: Control) -> str:
        return self.set(control, 0.0 if self.value(control) else 1.0)

    def emergency(self) -> str:
        return self.desk.emergency() if self.desk else _NO_CAB

    def recharge_brakes(self) -> str:
        """Makes the brakes as they would be after a long stand with the handle where it is."""
        if not self.desk:
            return _NO_CAB
        if np.abs(self.speed_mps).max() > STANDING_MPS:
            return "Stop the train before recharging its brakes"
        self.connect_hoses(True)
        self.desk.reset_trip()
        charge_brakes(
            self.rows, self.cabs, min(self.cab["highest_pa"], max(self.cab["lowest_pa"], self.cab["equalising_pa"]))
        )
        return "Brakes recharged"

    # Make-up

    def shift(self, offset_m: float) -> None:
        self.rows["position_m"] += offset_m

    def turn_round(self) -> None:
        """Describes the same train from its other end, on a line that is numbered the other way."""
        rows = self.rows[::-1].copy()
        for name in _LINK_FIELDS:
            rows[name] = np.roll(rows[name], -1)
        for name in (*_SIGNED_FIELDS, "flow_pam3ps"):
            rows[name] = 0.0 - rows[name]
        rows["flipped"] ^= 1
        rows["front_cock"], rows["rear_cock"] = rows["rear_cock"].copy(), rows["front_cock"].copy()
        self.cars, self.rows, self.engines = self.cars[::-1], rows, self.engines[::-1].copy()
        self.engines["car"] = len(rows) - 1 - self.engines["car"]
        self.engines["slip_mps"] = 0.0 - self.engines["slip_mps"]
        self.cab["facing"] *= -1
        if self.lead >= 0:
            self.cab["lead"] = len(rows) - 1 - self.lead
        self._refit()

    def split(self, index: int, close_cocks: bool = True) -> "TrainDynamics":
        """Keeps the cars before `index` and returns the rest. The part with no driver vents its pipe, and so stops."""
        if not 0 < index < len(self.cars):
            raise ValueError(f"a train of {len(self.cars)} cars cannot be split before car {index}")
        lead, last, first = self.lead, self.rows[index - 1], self.rows[index]
        if close_cocks and not last["parted"]:
            last["rear_cock"], first["front_cock"] = not 0 <= lead < index, lead < index
        for name in _LINK_FIELDS:
            last[name] = 0
        rest = copy.copy(self)
        rest.cabs = self.cabs.copy()
        rest.cab = rest.cabs[0]
        ahead = self.engines["car"] < index
        rest.cars, rest.rows, rest.engines = self.cars[index:], self.rows[index:].copy(), self.engines[~ahead]
        self.cars, self.rows, self.engines = self.cars[:index], self.rows[:index].copy(), self.engines[ahead]
        rest.engines["car"] -= index
        rest.cab["lead"] -= index
        (rest if lead < index else self)._leave_cab()
        rest._refit()
        self._refit()
        return rest

    def join(self, behind: "TrainDynamics", connect_hoses: bool = True) -> None:
        """Couples on a train that touches this one's rear. The draft gear takes up any difference in speed."""
        count = len(self.cars)
        kept, other = (behind, self) if self.lead < 0 <= behind.lead else (self, behind)
        other.shift((self.rear_m - behind.front_m) * (1 if other is behind else -1))
        if other.cab["vacuum"] != kept.cab["vacuum"]:
            convert_brakes(other.cars, other.rows, other.cabs, bool(kept.cab["vacuum"]))
        behind.engines["car"] += count
        if kept is behind:
            self.cabs[:] = behind.cabs
            self.cab["lead"] += count
        self.cars += behind.cars
        self.rows, self.engines = (
            np.concatenate([self.rows, behind.rows]),
            np.concatenate([self.engines, behind.engines]),
        )
        last, first = self.rows[count - 1], self.rows[count]
        link(last, first, self.cars[count - 1], self.cars[count])
        last["hose"] = last["rear_cock"] = first["front_cock"] = connect_hoses
        if connect_hoses:
            self.rows[0]["front_cock"] = self.rows[-1]["rear_cock"] = 0
        self._refit()

    def take_cab(self, index: int, facing: int | None = None) -> None:
        """The driver goes to that car's cab, which faces the car's own front unless `facing` says otherwise."""
        car = self.cars[index]
        if not isinstance(car, Locomotive):
            raise ValueError(f"car {index} has no controls")
        was_driven = self.lead >= 0
        self.cab["lead"], self.cab["facing"] = index, facing or (-1 if self.rows[index]["flipped"] else 1)
        if is_vacuum(car.wagon.brakes) != self.cab["vacuum"]:
            convert_brakes(self.cars, self.rows, self.cabs, is_vacuum(car.wagon.brakes))
        self._refit()
        assert self.desk
        self.desk.take_over()
        self.cab["equalising_pa"] = min(abs(self.rows[index]["pipe_pa"]), self.cab["system_pa"])
        if not was_driven:
            self.desk.brakes.steer(Control.TRAIN_BRAKE, 1.0, 1.0, True)

    def connect_hoses(self, on: bool) -> None:
        """Between all coupled cars, with their cocks open and those at the ends shut; or parts them, cocks shut."""
        rows = self.rows
        rows["hose"] = on & (rows["parted"] == 0)
        rows["hose"][-1] = 0
        rows["rear_cock"], rows["front_cock"] = rows["hose"], np.roll(rows["hose"], 1)
        self._trace_hoses()

    def set_hose(self, car: int, on: bool) -> None:
        """Joins the one behind a car and opens its cocks, or parts it with them shut."""
        rows = self.rows
        rows[car]["hose"] = rows[car]["rear_cock"] = rows[car + 1]["front_cock"] = on and not rows[car]["parted"]
        self._trace_hoses()

    def set_angle_cock(self, car: int, front: bool, open: bool) -> None:
        self.rows[car]["front_cock" if front else "rear_cock"] = open
        self._trace_hoses()

    def set_loads(self, load_kg: F64) -> None:
        """What each car carries, beyond its own mass."""
        gained_kg = load_kg + [car.mass_kg for car in self.cars] - self.rows["mass_kg"]
        self.rows["mass_kg"] += gained_kg
        self.rows["inertia_kg"] += gained_kg
        self._weigh()

    def set_handbrake(self, car: int, on: bool) -> None:
        self.rows[car]["handbrake"] = on

    def derail(self, car: int) -> None:
        if not self.rows[car]["derailed"]:
            self.rows[car]["derailed"] = self.cab["tripped"] = 1
            self.rows[car]["events"] |= DERAILED

    def refuel(self, car: int, supply: Supply, seconds: float = math.inf) -> float | None:
        """Returns how full the car now is, or None if it takes no such supply. A tender's stores are its engine's."""
        places = (car, car - 1, car + 1) if self.cars[car].kind == "tender" else (car,)
        levels = (refuel(self._engine_at[place], supply, seconds) for place in places if place in self._engine_at)
        return next((level for level in levels if level is not None), None)

    def _refit(self) -> None:
        """Works out again whatever follows from the make-up."""
        self._weigh()
        self.max_speed_mps = min(car.max_speed_mps for car in self.cars)
        self.weakest_coupler_n = float(self.rows["break_n"][:-1].min(initial=math.inf))
        self._engine_at = {int(engine["car"]): engine for engine in self.engines}
        self._hooked = [place for place, car in enumerate(self.cars) if type(car).on_tick is not TrainCar.on_tick]
        mains_m3 = sum(car.engine.air.main_m3 for car in self.cars if isinstance(car, Locomotive))
        self.cab["main_m3"] = mains_m3 or 1e-3
        lead = self.cars[self.lead] if self.lead >= 0 else None
        self.desk = Desk(self.cab, self.rows, self.engines, lead) if isinstance(lead, Locomotive) else None
        self._trace_hoses()

    def _weigh(self) -> None:
        self.mass_kg = float(self.rows["mass_kg"].sum())
        self._shares = self.rows["inertia_kg"] / self.rows["inertia_kg"].sum()

    def _trace_hoses(self) -> None:
        rows = self.rows
        shut = (rows["hose"] & rows["rear_cock"])[:-1] & rows["front_cock"][1:] == 0
        section = np.concatenate([[0], np.cumsum(shut)])
        rows["linked"] = (section == section[self.lead]) & (self.lead >= 0)

    def _run_hooks(self) -> None:
        for place in self._hooked:
            row, engine = self.rows[place], self._engine_at.get(place)
            tick = CarTick(row, engine, self.cab)
            self.cars[place].on_tick(tick)
            most_n = 10 * row["mass_kg"]
            row["extra_force_n"] = self.facing * np.clip(np.nan_to_num(tick.extra_force_n), -most_n, most_n)
            if engine is not None:
                engine["supply"] = np.clip(np.nan_to_num(tick.supply), 0, 1)

    def _leave_cab(self) -> None:
        cab = self.cab
        cab["lead"], cab["wire_demand"] = -1, 1.0
        cab["brake_wanted"] = cab["straight_wanted"] = -1
        for name in ("throttle", "dynamic_brake", "dynamic_set_up", "sander", "moving", "steering", "manual_firing"):
            cab[name] = 0
        cab["horn"] = cab["bell"] = cab["wipers"] = 0

    def _start_brakes(self, level: float) -> None:
        if not self.desk:
            charge_brakes(self.rows, self.cabs, 0.0)
            self.rows["handbrake"] = self.rows["valve"] == Valve.PIPED
            return
        self.desk.brakes.steer(Control.TRAIN_BRAKE, level, level, True)
        self.desk.brakes.steer(Control.ENGINE_BRAKE, 0.0, 0.0, True)
        wanted_pa = self.cab["system_pa"] - level * self.cab["full_service_pa"]
        charge_brakes(self.rows, self.cabs, min(max(wanted_pa, self.cab["lowest_pa"]), self.cab["highest_pa"]))
