"""A 3D cab in use: free look and zoom, and its model, in the textures for the present light."""

import math

import numpy as np

from msts.cab import Action, CabControl, Frames, Triple
from viewer3d.cabs.aim import Aim, faces_the_rear
from viewer3d.cabs.cab_frame import CabFrame
from viewer3d.cabs.instruments import Instruments
from viewer3d.cabs.lighting import CabLighting
from viewer3d.cabs.solid_parts import SolidParts
from viewer3d.cabs.solid_rig import wanted_solid
from viewer3d.cabs.sources import SolidSource
from viewer3d.cabs.spots import Spot, halos, is_hinted
from viewer3d.moment import Moment
from viewer3d.things import Things
from viewer3d.wanted import Wanted

_FIELD_OF_VIEW_R, _NARROWEST_R, _WIDEST_R = map(math.radians, (52, 20, 85))
_LEAST_WIDTH = 4 / 3
"""In a narrower window than this, the field grows in height instead of losing its sides."""
_ZOOM_PER_CLICK = 0.9
_STEEPEST_R = math.radians(80)
_SMALLEST_HALO = 0.04
"""In heights of the window."""
_UNDESCRIBED = ("EXTERNALWIPERS", "LEFTDOOR", "RIGHTDOOR", "MIRRORS")


def solid_controls(source: SolidSource) -> tuple[CabControl, ...]:
    """With those that a shape may animate though no `.cvf` lists them."""
    box = (0.0, 0.0, 0.0, 0.0)
    extra = (Frames(shows=shows, box=box, action=Action.ANIMATED, grid=(2, 2, 1)) for shows in _UNDESCRIBED)
    return (*source.controls, *extra)


class SolidCab:
    def __init__(
        self, source: SolidSource, instruments: Instruments, lighting: CabLighting, eye_m: Triple | None, turned: bool
    ) -> None:
        """`eye_m` is for a cab that was made for another engine, and is moved to there."""
        self.instruments, self.is_ready, self._lighting = instruments, False, lighting
        self._source, self._eye_m = source, eye_m or source.eye_m
        pitch_deg, yaw_deg = (*source.start_deg, 0.0, 0.0)[:2]
        self._start_r = math.radians(yaw_deg), -math.radians(pitch_deg)
        self._turn_r, self._field_of_view_r = (0.0, 0.0), _FIELD_OF_VIEW_R
        self._turned = turned != faces_the_rear(yaw_deg)
        self._in_car = np.eye(4)
        self._in_car[:3, 3] = np.subtract(self._eye_m, source.eye_m)
        self._in_car = np.diag([-1.0, 1, -1, 1] if self._turned else [1.0] * 4) @ self._in_car
        self._shown: Wanted | None = None
        self._parts: SolidParts | None = None
        self._now_s = 0.0

    def aim(self, turn_r: tuple[float, float], zoom: float, aspect: float, fireman: bool) -> Aim:
        self._field_of_view_r = min(max(self._field_of_view_r * _ZOOM_PER_CLICK**zoom, _NARROWEST_R), _WIDEST_R)
        gain = self._field_of_view_r / _FIELD_OF_VIEW_R
        limits_r = [math.radians(each) if each > 0 else math.inf for each in (*self._source.limit_deg, 0.0, 0.0)[1::-1]]
        yaw_r, pitch_r = (
            min(max(was + gain * more, -limit), limit)
            for was, more, limit in zip(self._turn_r, turn_r, limits_r, strict=True)
        )
        pitch_r = min(max(self._start_r[1] + pitch_r, -_STEEPEST_R), _STEEPEST_R)
        self._turn_r = yaw_r, pitch_r - self._start_r[1]
        half_height = math.tan(self._field_of_view_r / 2) * max(_LEAST_WIDTH / aspect, 1.0) ** 0.75
        x_m, y_m, z_m = self._eye_m
        x_m -= 2 * self._source.eye_m[0] * fireman
        aim = Aim(
            (x_m, y_m, z_m), self._start_r[0] * (-1 if fireman else 1) + yaw_r, pitch_r, 2 * math.atan(half_height)
        )
        return aim.turned_round() if self._turned else aim

    def show(self, moment: Moment) -> tuple[CabFrame | None, Things]:
        self._now_s += moment.elapsed.real_s
        lighting, scene = self._lighting, moment.scene
        wanted = wanted_solid(self._source.shape, lighting.best_of(self._source.lights))
        self.is_ready = wanted.file in scene.tried
        self._shown = wanted if wanted.file in scene.rigged else self._shown
        changed = self.instruments.update(moment)
        if not self._shown:
            return None, Things()
        model, rig = scene.rigged[self._shown.file]
        if not self._parts:
            self._parts, changed = SolidParts(rig, self.instruments.indicators), set(self.instruments.indicators)
        parts, car = self._parts, moment.poses[moment.train.id][moment.stance.car]
        parts.move(changed)
        in_world = car["rotation"] @ self._in_car[:3]
        parts.project(in_world, car["origin"], moment)
        quads = parts.displays()
        if moment.hint:
            brake = self.instruments.combination.brake
            areas = [spot.area for spot in parts.spots() if is_hinted(spot.indicator, moment.hint, brake)]
            quads += halos(areas, rig.halo, _SMALLEST_HALO, self._now_s)
        frame = CabFrame(parts.rig.atlas, quads, (0.0, 0.0, moment.aspect, 1.0), lighting.colour)
        return frame, Things(interior=[parts.placements(in_world, car["origin"], model)], interior_light=lighting.lamp)

    def spots(self) -> list[Spot]:
        return self._parts.spots() if self._parts else []
