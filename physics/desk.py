"""The driver's desk of the leading cab: moves its handles, keeps their interlocks, and says what happened.

Positions live in the cab's row. A held key moves its handle once a tick, so the frame rate cannot matter.
"""

import math

import numpy as np

from common.arrays import Records
from common.units import MPH, PSI
from msts.stock import Monitor
from physics.brake_handles import BrakeHandles
from physics.car_rows import is_electro_pneumatic
from physics.cars import Locomotive
from physics.controls import TRAVELLING, Control
from physics.levers import ELECTRIC_SWITCHES
from physics.records import STANDING_MPS, TICK_S, Motive, Row, Valve

_SPRUNG = (Control.BAIL_OFF, Control.SANDER, Control.ALERTER, Control.HORN, Control.BELL, Control.SHOVEL)
"""Held on by their key."""
_DOORS = (Control.DOORS_LEFT, Control.DOORS_RIGHT)
_SHOVELFUL_KG = 8.0
_RETAINERS = (
    ("Exhaust", 0.0, 0.0),
    ("High pressure", 20 * PSI, 0.0136),
    ("Low pressure", 10 * PSI, 0.0136),
    ("Slow direct", 0.0, 0.0136),
)
"""Each position's name, the pressure it holds, and its opening in cylinder volumes a second."""
_LABELS = {Control.BAIL_OFF: "Bail-off", Control.DOORS_LEFT: "Left doors", Control.DOORS_RIGHT: "Right doors"}
_STEAM_LABELS = {Control.THROTTLE: "Regulator", Control.REVERSER: "Cut-off", Control.HORN: "Whistle"}
_SWITCH_WORDS = {
    Control.PANTOGRAPH: ("Down", "Up"),
    Control.BREAKER: ("Open", "Closed"),
    Control.CYLINDER_COCKS: ("Shut", "Open"),
    Control.ALERTER: ("Reset", "Reset"),
    Control.HEADLIGHTS: ("Off", "Dim", "Bright"),
    Control.MIRRORS: ("Folded", "Out"),
    Control.SHOVEL: ("Ready", f"{_SHOVELFUL_KG:.0f} kg on the fire"),
    **dict.fromkeys(_DOORS, ("Shut", "Open")),
}
_SHARED_HANDLE = {"dynamic": Control.DYNAMIC_BRAKE, "train": Control.TRAIN_BRAKE}


class Desk:
    def __init__(self, cab: Row, rows: Records, engines: Records, car: Locomotive) -> None:
        self._cab, self._rows, self._engines, self.car = cab, rows, engines, car
        self.levers = dict(car.levers)
        if (engines["motive"] == Motive.ELECTRIC).any():
            self.levers |= ELECTRIC_SWITCHES
        if not engines["braking"]["setting_count"].any():
            self.levers.pop(Control.DYNAMIC_BRAKE, None)
        braked = rows[rows["valve"] != Valve.PIPED]
        self.graduated_release = not (braked["valve"] == Valve.TRIPLE).any()
        all_wired = is_electro_pneumatic(car.wagon.brakes) and bool(braked["electro_pneumatic"].all())
        self.brakes = BrakeHandles(cab, self.levers, car.engine.air, all_wired)
        self._shared = _SHARED_HANDLE.get(car.engine.combined.lower())
        self._steam = car.motive == Motive.STEAM

    def take_over(self) -> None:
        """Gives the cab's row this engine's figures, with power off and the handles at rest."""
        cab, engine = self._cab, self.car.engine
        air = engine.air
        cab["steam_cab"], cab["electro_pneumatic"] = self._steam, is_electro_pneumatic(self.car.wagon.brakes)
        cab["system_pa"], cab["full_service_pa"] = air.pipe_pa, air.full_service_pa
        cab["application_paps"], cab["leak_paps"] = air.application_paps, air.leak_paps
        cab["main_max_pa"], cab["restart_pa"] = air.main_max_pa, air.restart_pa
        cab["cuts_power_pa"] = air.cuts_power_pa if air.cuts_power else math.inf
        cab["gear"] = 1 if Control.GEAR in self.levers else -1
        cab["throttle"] = cab["reverser"] = cab["dynamic_brake"] = cab["dynamic_set_up"] = cab["moving"] = 0
        cab["train_brake"] = self.levers[Control.TRAIN_BRAKE].snap(float(cab["train_brake"]))
        cab["engine_brake"] = self.levers[Control.ENGINE_BRAKE].snap(float(cab["engine_brake"]))
        self._fit_alerter(engine.alerter)
        self._fit_overspeed(engine.overspeed)
        self.brakes.post()

    def label(self, control: Control) -> str:
        special = (self._steam and _STEAM_LABELS.get(control)) or _LABELS.get(control)
        return special or control.replace("_", " ").capitalize()

    def text(self, control: Control) -> str:
        lever, value = self.levers[control], float(self._cab[control])
        if control in (Control.TRAIN_BRAKE, Control.ENGINE_BRAKE):
            overruled = control == Control.TRAIN_BRAKE and self._cab["tripped"]
            return "Emergency" if overruled else self.brakes.band(control, value).text
        if control == Control.REVERSER:
            way = "Forward" if value > 0 else "Reverse" if value < 0 else "Mid gear" if self._steam else "Neutral"
            return f"{way} {abs(value):.0%}" if self._steam and value else way
        if control == Control.RETAINERS:
            return _RETAINERS[int(value)][0]
        if control == Control.GEAR:
            return f"{value:.0f}" if value else "Neutral"
        if control == Control.DYNAMIC_BRAKE and not value:
            return "Set up" if self._cab["dynamic_set_up"] else "Off"
        if any(notch.smooth for notch in lever.notches):
            return f"{value:.0%}"
        if control in (Control.THROTTLE, Control.DYNAMIC_BRAKE):
            return f"Notch {lever.index(value)}" if value else "Idle"
        return _SWITCH_WORDS.get(control, ("Off", "On"))[math.ceil(value)]

    def move(self, control: Control, direction: int) -> str:
        cab = self._cab
        if control == Control.THROTTLE and self._shared and self._is_on_braking_side(direction):
            control, direction = self._shared, -direction
        if refusal := self._refusal(control, direction > 0):
            return refusal
        lever, value = self.levers[control], float(cab[control])
        if control == Control.DYNAMIC_BRAKE and not value and (direction < 0 or not cab["dynamic_set_up"]):
            cab["dynamic_set_up"] = direction > 0
            return self._told(control)
        if control == Control.REVERSER and self._steam and not value and self._is_standing():
            return self.set(control, direction)
        value, goes_on = lever.moved(value, math.copysign(lever.step, direction))
        self._travel(control, math.copysign(goes_on, direction) + 0.0)
        self._place(control, value)
        return self._told(control)

    def release(self, control: Control) -> str:
        moving = self._cab["moving"]
        if control == Control.THROTTLE and self._shared and moving[TRAVELLING.index(self._shared)]:
            control = self._shared
        was_moving = self._travel(control, 0)
        if control in _SPRUNG:
            self._cab[control] = 0
        return self._told(control) if was_moving else ""

    def set(self, control: Control, value: float) -> str:
        if not math.isfinite(value):
            return f"{self.label(control)} cannot be set to {value}"
        if control == Control.REVERSER and value == self._cab[control]:
            return self._told(control)
        if refusal := self._refusal(control, value > 0):
            return refusal
        self._travel(control, 0)
        if control == Control.DYNAMIC_BRAKE:
            self._cab["dynamic_set_up"] = value > 0
        self._place(control, self.levers[control].snap(value))
        return self._told(control)

    def emergency(self) -> str:
        self.set(Control.THROTTLE, 0.0)
        self.set(Control.TRAIN_BRAKE, 1.0)
        self._cab["tripped"] = not self._cab["venting"]
        return "Emergency brake"

    def is_busy(self) -> bool:
        return bool(self._cab["steering"] or np.count_nonzero(self._cab["moving"]))

    def tick(self) -> None:
        moving = self._cab["moving"]
        for slot in moving.nonzero()[0].tolist():
            control = TRAVELLING[slot]
            lever, was = self.levers[control], float(self._cab[control])
            value, goes_on = lever.moved(was, moving[slot] * lever.per_s * TICK_S)
            if control == Control.REVERSER and was and value * was <= 0:
                value, goes_on = 0.0, False
            moving[slot] *= goes_on
            self._place(control, value)
        if self._cab["steering"]:
            self.steer()

    def steer(self) -> None:
        """Works the brake handles towards the levels that an autopilot wants."""
        cab, lead = self._cab, self._rows[self._cab["lead"]]
        busy = False
        if cab["brake_wanted"] >= 0:
            level = max((cab["system_pa"] - cab["equalising_pa"]) / cab["full_service_pa"], 0.0)
            busy |= self.brakes.steer(Control.TRAIN_BRAKE, cab["brake_wanted"], level, self.graduated_release)
        if cab["straight_wanted"] >= 0:
            level = lead["straight_pa"] / lead["reference_pa"]
            busy |= self.brakes.steer(Control.ENGINE_BRAKE, cab["straight_wanted"], level, True)
        cab["steering"] = busy

    def reset_trip(self) -> None:
        """After an emergency that the handle did not make, the valve works again once the train stands."""
        if self._cab["tripped"] and self._is_standing() and not self._rows["derailed"].any():
            self._cab["tripped"] = 0

    def _travel(self, control: Control, direction: float) -> bool:
        """Returns whether the handle was on its way."""
        if control not in TRAVELLING:
            return False
        moving, slot = self._cab["moving"], TRAVELLING.index(control)
        was, moving[slot] = moving[slot], direction
        return bool(was)

    def _is_on_braking_side(self, direction: int) -> bool:
        """Whether a combined handle, moved this way, works its brake."""
        cab = self._cab
        if self._shared not in self.levers or cab["throttle"]:
            return False
        if self._shared == Control.DYNAMIC_BRAKE:
            return bool(cab["dynamic_brake"]) or (direction < 0 and not self._is_standing())
        return direction < 0 or bool(cab["train_brake"] > self.levers[Control.TRAIN_BRAKE].bottom)

    def _is_standing(self) -> bool:
        return bool(abs(self._rows["speed_mps"][self._cab["lead"]]) < STANDING_MPS)

    def _told(self, control: Control) -> str:
        return f"{self.label(control)}: {self.text(control)}"

    def _refusal(self, control: Control, opening: bool) -> str:
        cab = self._cab
        if control not in self.levers:
            return f"This engine has no {self.label(control).lower()} control"
        if control == Control.THROTTLE and opening and cab["dynamic_brake"]:
            return "Take the dynamic brake off before opening the throttle"
        if control == Control.DYNAMIC_BRAKE and opening and cab["throttle"]:
            return "Shut the throttle before using the dynamic brake"
        if control == Control.REVERSER and cab["throttle"] and cab["reverser"] and not self._steam:
            return "Shut the throttle before moving the reverser"
        if control in _DOORS and opening and not self._is_standing():
            return "Stop the train before opening the doors"
        if control == Control.SHOVEL and opening and not self._footplate()["coal_kg"]:
            return "There is no coal left"
        return ""

    def _place(self, control: Control, value: float) -> None:
        cab = self._cab
        cab[control], cab["idle_s"] = round(value, 9) + 0.0, 0.0
        if control == Control.THROTTLE and value:
            cab["dynamic_set_up"] = 0
        elif control == Control.TRAIN_BRAKE:
            cab["brake_wanted"] = -1
            self.reset_trip()
            self.brakes.post()
        elif control == Control.ENGINE_BRAKE:
            cab["straight_wanted"] = -1
            self.brakes.post()
        elif control == Control.SHOVEL and value:
            engine = self._footplate()
            coal_kg = min(_SHOVELFUL_KG, engine["coal_kg"])
            engine["coal_kg"] -= coal_kg
            engine["fire_kg"] += coal_kg * (not engine["plug_melted"])
        elif control == Control.HANDBRAKES:
            self._rows["handbrake"] = value
        elif control == Control.RETAINERS:
            _, held_pa, opening_per_s = _RETAINERS[int(value)]
            self._rows["retained_pa"] = held_pa * self._rows["has_retainer"]
            self._rows["retained_m3ps"] = opening_per_s * self._rows["cylinder_m3"] * self._rows["has_retainer"]

    def _footplate(self) -> Row:
        return self._engines[int((self._engines["car"] == self._cab["lead"]).argmax())]

    def _fit_alerter(self, monitor: Monitor | None) -> None:
        cab = self._cab
        cab["alarm_s"] = cab["alerter_brake_s"] = math.inf
        if monitor and (monitor.full_brake or monitor.emergency_brake):
            cab["alarm_s"] = monitor.alarm_s if monitor.alarm_s >= 5 else 60.0
            cab["alerter_brake_s"] = max(monitor.brake_s, cab["alarm_s"] + 3) if monitor.brake_s else cab["alarm_s"] + 6
            cab["alerter_vents"] = monitor.emergency_brake

    def _fit_overspeed(self, monitor: Monitor | None) -> None:
        cab = self._cab
        cab["overspeed_mps"] = cab["track_margin_mps"] = cab["overspeed_delay_s"] = math.inf
        if monitor and (monitor.full_brake or monitor.emergency_brake):
            limits_mps = [limit for limit in (monitor.trigger_mps, monitor.critical_mps) if limit > 5 * MPH]
            cab["overspeed_mps"] = min(limits_mps, default=math.inf)
            cab["track_margin_mps"] = max(monitor.track_margin_mps, 2 * MPH) if monitor.watches_track else math.inf
            cab["overspeed_delay_s"] = max(monitor.alarm_s, 3.0)
            cab["overspeed_vents"] = monitor.emergency_brake
