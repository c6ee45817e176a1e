"""What the airlines give to be drawn in each frame: their airports, their planes, and the lamps of both."""

import math

import numpy as np

from common.arrays import F64, Records
from common.coordinates import rotation_from_angles
from demo.airline.plans import AIRCRAFT, AIRPORTS, GEAR, PROPELLERS, AircraftPlan
from simulator.airline.airways import Airways
from viewer3d.airline import lights
from viewer3d.airline.courses import IDLE, Column
from viewer3d.airline.shapes import painted
from viewer3d.airline.traffic import AirTraffic, Aloft
from viewer3d.model import PART_POSE, PLACEMENT, placements
from viewer3d.moment import Moment
from viewer3d.things import Things

_LIT_WITHIN_M = 6000.0
_SPIN_RPS = 31.0
"""Far slower than the truth, which a picture at 60 frames a second could not show."""


class AirViewer:
    def __init__(self, airways: Airways) -> None:
        self._traffic, self._fields = AirTraffic(airways), [field for field in airways.fields if not field.is_far]
        self._lights = [lights.airport_lights(field) for field in self._fields]
        self._airports: tuple[int, Records] = -1, np.empty(0, PLACEMENT)
        self._posed: dict[int, tuple[Aloft, int, Records]] = {}

    def things(self, moment: Moment) -> Things:
        scene, eye_m, ambience = moment.scene, moment.view.eye[::2].tolist(), moment.ambience
        if self._airports[0] != scene.version:
            self._airports = scene.version, self._standing(moment)
        placed, sprites = [self._airports[1]], []
        if ambience.daylight < 0.75 or ambience.rain or ambience.snow:
            pairs = zip(self._fields, self._lights, strict=True)
            sprites = [lamps for field, lamps in pairs if math.dist(field.position_m, eye_m) < _LIT_WITHIN_M]
        for plane in self._traffic.near(moment.clock_s, moment.view.eye):
            plan = AIRCRAFT[plane.rota.aircraft]
            if rigged := scene.rigged.get(painted(plan.file, plane.rota.owner)):
                if (known := self._posed.get(plane.number)) is None or known[0] is not plane or known[1] != rigged[0]:
                    known = self._posed[plane.number] = plane, rigged[0], _posed(plane, plan, rigged[0], moment)
                placed.append(known[2])
                sprites += [_lamps(plane, plan, known[2], moment)] if plane.state[Column.THRUST] else []
        return Things(placed, sprites=sprites)

    def _standing(self, moment: Moment) -> Records:
        rigged = [
            (each, moment.scene.rigged.get(painted(AIRPORTS[each.size].file, each.owner))) for each in self._fields
        ]
        rows = [(*each.position_m, each.height_m, each.heading_r, model[0]) for each, model in rigged if model]
        table = np.array(rows).reshape(-1, 5)
        return placements(table[:, [0, 2, 1]], rotation_from_angles(table[:, 3:4] * (0, 1, 0)), table[:, 4])


def _posed(plane: Aloft, plan: AircraftPlan, model: int, moment: Moment) -> Records:
    """The wheels draw up into the body."""
    _, x_m, y_m, z_m, heading_r, pitch_r, roll_r, thrust, gear, clearance_m = plane.state
    if clearance_m:
        y_m = max(y_m, moment.scene.ground_height_m(x_m, z_m) + clearance_m)
    position_m, turn = np.array([x_m, y_m, z_m]), rotation_from_angles((-pitch_r, heading_r, roll_r))
    rows = np.empty(GEAR + 1 + len(PROPELLERS) * (not plan.is_jet), PLACEMENT)
    rows["position"], rows["rotation"], rows["model"] = position_m, turn, PART_POSE
    rows["model"][0] = model
    if gear < 1:
        rows["position"][GEAR] += turn[:, 1] * plan.axis_m * (1 - gear)
        rows["rotation"][GEAR] *= max(gear, 1e-3)
    if thrust > IDLE / 4 and not plan.is_jet:
        spun = turn @ _spin(moment.clock_s * _SPIN_RPS)
        rows["rotation"][GEAR + 1 :] = spun
        rows["position"][GEAR + 1 :] += np.multiply(plan.hub_m, ((1, 1, 1), (-1, 1, 1))) @ (turn - spun).T
    return rows


def _spin(angle_r: float) -> F64:
    sine, cosine = math.sin(angle_r), math.cos(angle_r)
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def _lamps(plane: Aloft, plan: AircraftPlan, posed: Records, moment: Moment) -> Records:
    lamps, phase = lights.plane_lights(plan), (moment.clock_s + 0.37 * plane.number) % 1.2
    position_m, turn, is_flying = posed["position"][0], posed["rotation"][0], plane.state[Column.THRUST] > IDLE
    shines = np.full(len(lamps), moment.ambience.daylight < 0.75)
    shines[lights.LANDING] = (
        is_flying and plane.state[Column.GEAR] > 0 and (moment.view.eye - position_m) @ turn[:, 2] > 0
    )
    shines[lights.BEACON], shines[lights.STROBES] = phase < 0.15, is_flying and 0.6 < phase < 0.68
    lamps = lamps.compress(shines)
    lamps["position"] = position_m + lamps["position"] @ turn.T
    return lamps
