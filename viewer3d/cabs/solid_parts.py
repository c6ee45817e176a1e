"""The moving parts of a 3D cab: their poses, and where they fall in the window.

Digital displays and bars have no mesh of their own. They are drawn over the scene, in perspective.
"""

import math

import numpy as np

from common.arrays import F64, Records
from msts.cab import CabControl, Digital, Frames, Gauge
from viewer3d.cabs.cab_frame import Edges
from viewer3d.cabs.faces import tint_of
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.solid_rig import PHASES, Mount, SolidRig, box_round
from viewer3d.cabs.spots import Spot
from viewer3d.model import PART_POSE, PLACEMENT
from viewer3d.moment import Moment

_NEAREST_M = 0.05
_SMALLEST_AREA, _SHORTEST_TRAVEL, _LONGEST_TRAVEL = 0.012, 0.2, 0.5
"""In heights of the window."""
_QUAD_FLOATS = 17


class SolidParts:
    def __init__(self, rig: SolidRig, indicators: list[Indicator]) -> None:
        self.rig = rig
        by_type: dict[str, list[Indicator]] = {}
        for indicator in indicators:
            by_type.setdefault(indicator.control.shows, []).append(indicator)
        drivers = [_driver(mount, by_type.get(mount.shows, [])) for mount in rig.mounts]
        self._drivers = [drivers[node.mount] for node in rig.nodes]
        self._poses = np.tile(np.eye(4), (len(rig.nodes) + 1, 1, 1))
        self._mounted = [(each, mount) for each, mount in zip(drivers, rig.mounts, strict=True) if each]
        self._displays = {each: mount for each, mount in self._mounted if _is_display(each.control, mount)}
        self._drawn: dict[Indicator, F64] = {}
        self._all_drawn = np.empty((0, 16 + 9))
        self._carriers = [mount.node for _, mount in self._mounted]
        self._corners = np.array([_homogeneous(self._box(*each)) for each in self._mounted]).reshape(-1, 8, 4)
        self._strokes = np.array([self._stroke(mount) for _, mount in self._mounted]).reshape(-1, 2, 4)
        self._to_window = np.zeros((4, 3))
        self._spots: list[Spot] = []
        self._spots_for: bytes | None = None

    def move(self, changed: set[Indicator]) -> None:
        moved = set()
        for number, (node, driver) in enumerate(zip(self.rig.nodes, self._drivers, strict=True), 1):
            if driver in changed or node.parent in moved:
                phase = PHASES * driver.position / driver.last if driver else 0.0
                before = min(int(phase), PHASES - 1)
                pose = node.poses[before] + (node.poses[before + 1] - node.poses[before]) * (phase - before)
                self._poses[number] = self._poses[node.parent] @ pose if node.parent else pose
                moved.add(number)
                self._spots_for = None if driver and driver.meaning.control else self._spots_for
        if stale := changed & self._displays.keys():
            self._drawn |= {each: self._display(each, self._displays[each]) for each in stale}
            self._all_drawn = np.concatenate(list(self._drawn.values()))

    def placements(self, in_world: F64, origin: F64, model: int) -> Records:
        poses = in_world @ self._poses
        rows = np.empty(len(poses), PLACEMENT)
        rows["position"], rows["rotation"], rows["model"] = poses[:, :, 3] + origin, poses[:, :, :3], PART_POSE
        rows["model"][0] = model
        return rows

    def project(self, in_world: F64, origin: F64, moment: Moment) -> None:
        """From the shape's space to the window's, before dividing by depth."""
        from_eye, focus = in_world.copy(), 0.5 / math.tan(moment.view.field_of_view_r / 2)
        from_eye[:, 3] += origin - moment.view.eye
        lens = np.array([(focus, 0, moment.aspect / 2), (0, -focus, 0.5), (0, 0, 1)])
        self._to_window = (lens @ np.array(moment.view.axes()) @ from_eye).T

    def displays(self) -> bytes:
        """Those that are behind the eye, or face away from it, are left out."""
        drawn = self._all_drawn
        if not len(drawn):
            return b""
        seen = drawn[:, :16].reshape(-1, 4, 4) @ self._to_window
        quads = np.empty((len(drawn), _QUAD_FLOATS), np.float32)
        quads[:, :8], quads[:, 8:] = _divided(seen).reshape(-1, 8), drawn[:, 16:]
        across, down = quads[:, 2:4] - quads[:, :2], quads[:, 4:6] - quads[:, :2]
        faces_us = across[:, 0] * down[:, 1] > across[:, 1] * down[:, 0]
        return bytes(quads[faces_us & (seen[..., 2].min(axis=1) > _NEAREST_M)])

    def spots(self) -> list[Spot]:
        """Worked out again only when the head or a handle has moved."""
        key = (self._to_window.round(2) + 0.0).tobytes()
        if key != self._spots_for and self._mounted:
            seen = self._corners @ self._poses[self._carriers].swapaxes(1, 2) @ self._to_window
            points, ends = _divided(seen), _divided(self._strokes @ self._to_window)
            areas = np.hstack([points.min(axis=1) - _SMALLEST_AREA / 2, points.max(axis=1) + _SMALLEST_AREA / 2])
            in_front = (seen[..., 2].min(axis=1) > _NEAREST_M).tolist()
            rows = zip(self._mounted, areas.tolist(), (ends[:, 1] - ends[:, 0]).tolist(), in_front, strict=True)
            self._spots = [Spot(each, tuple(area), _travel(*way)) for (each, _), area, way, shows in rows if shows]
            self._spots_for = key
        return self._spots

    def _stroke(self, mount: Mount) -> F64:
        """Where the part's middle is at the two ends of its travel."""
        middle = np.append(mount.corners.mean(axis=0), 1)
        return self.rig.nodes[mount.node - 1].poses[[0, -1]] @ middle if mount.node else np.array([middle, middle])

    def _box(self, indicator: Indicator, mount: Mount) -> F64:
        """A needle is found anywhere on its dial, and a display anywhere on its face."""
        if indicator in self._displays:
            width_m, height_m = _display_size_m(indicator.control, mount)
            return np.tile(_on_face(mount, [(0.0, -height_m, width_m, 0.0)])[0, :, :3], (2, 1))
        if isinstance(indicator.control, Frames) or not mount.node:
            return mount.corners
        swept = _homogeneous(mount.corners) @ self.rig.nodes[mount.node - 1].poses[::8].swapaxes(1, 2)
        return box_round(swept.reshape(-1, 4)[:, :3])

    def _display(self, indicator: Indicator, mount: Mount) -> F64:
        """A row for each quad: its corners in the shape's space, and then the rest of its fields."""
        control, (width_m, height_m) = indicator.control, _display_size_m(indicator.control, mount)
        if isinstance(control, Digital):
            placed = self.rig.font.set(indicator.text, 0.0, -height_m, height_m)
        else:
            length_m = indicator.position * (height_m if control.vertical else width_m)
            placed = [
                (
                    (0.0, -length_m, width_m, 0.0) if control.vertical else (0.0, -height_m, length_m, 0.0),
                    self.rig.white,
                )
            ]
        corners = _on_face(mount, [place for place, _ in placed]).reshape(-1, 16)
        return np.hstack(
            [corners, np.array([(*cell, *tint_of(indicator.colour()), 1.0) for _, cell in placed]).reshape(-1, 9)]
        )


def _driver(mount: Mount, alike: list[Indicator]) -> Indicator | None:
    return alike[min(mount.ordinal, len(alike) - 1)] if alike else None


def _is_display(control: CabControl, mount: Mount) -> bool:
    sizes = 1 if isinstance(control, Digital) else 2 if isinstance(control, Gauge) else math.inf
    return len(mount.sizes_m) >= sizes and mount.sizes_m[0] > 0


def _display_size_m(control: CabControl, mount: Mount) -> tuple[float, float]:
    if isinstance(control, Digital):
        return 3 * mount.sizes_m[0], mount.sizes_m[0]
    across_m, along_m = mount.sizes_m[:2]
    return (across_m, along_m) if control.vertical else (along_m, across_m)


def _on_face(mount: Mount, places: list[Edges]) -> F64:
    """(places, 4, 4): their corners in the shape's space. Down a place is down the matrix's Y."""
    local = [(x, -y, 0.0, 1.0) for left, top, right, bottom in places for y in (top, bottom) for x in (left, right)]
    return _homogeneous(np.reshape(local, (-1, 4, 4)) @ mount.rest.T)


def _homogeneous(points: F64) -> F64:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)


def _divided(seen: F64) -> F64:
    return seen[..., :2] / np.maximum(seen[..., 2:], _NEAREST_M)


def _travel(across: float, down: float) -> tuple[float, float]:
    """The way that the part moves on the screen. A wheel goes nowhere, so it is dragged to the right or upwards."""
    length = math.hypot(across, down)
    if length < _SMALLEST_AREA / 2:
        return _SHORTEST_TRAVEL, -_SHORTEST_TRAVEL
    scale = min(max(length, _SHORTEST_TRAVEL), _LONGEST_TRAVEL) / length
    return across * scale, down * scale
