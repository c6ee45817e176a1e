"""Finds room for a map's labels: beside their marks, in the box, clear of each other and, if it can be, of the lines.

A label keeps its side from frame to frame while that is free, so labels hold still as the map moves. One that found no
room looks again only now and then.
"""

import functools
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from common.arrays import F64, Bools
from viewer3d.ui.box import Box

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_CELL_PT = 6.0
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (0.9, -0.8), (-0.9, 0.8), (0.9, 0.8), (-0.9, -0.8))
"""Where a label may go, in order of liking."""
_RETRY_FRAMES = 24
_NO_DOTS = np.empty((0, 2))
_ROUND_A_DOT = np.array([-4.0, -4.0, 4.0, 4.0]), np.array([-4.0, 4.0, 4.0, -4.0])
_ALONG = np.linspace(0, 1, 5)[:, None, None]


class LabelRoom:
    def __init__(self) -> None:
        self._sides: dict[Hashable, int] = {}
        """For a label with no room, minus the frames until it looks again."""
        self._before: dict[Hashable, int] = {}
        self._box, self._taken = Box(0, 0, 1, 1), list[Edges]()
        self._dots_pt = _NO_DOTS
        self._inked: Callable[[], Bools] = lambda: np.zeros((1, 1), bool)

    def begin(self, box: Box, segments_pt: F64, covered: Sequence[Box], *, afresh: bool) -> None:
        """A frame, in which these (4, n) lines are drawn and these boxes lie over the map."""
        self._before, self._sides = {} if afresh else self._sides, {}
        self._box, self._taken = box, [(each.x, each.y, each.right, each.bottom) for each in covered]
        self._inked = functools.cache(lambda: _inked(box, segments_pt, self._dots_pt))
        self._dots_pt = _NO_DOTS

    def avoid(self, dots_pt: F64) -> None:
        """These (n, 2) places count as lines do."""
        self._dots_pt = dots_pt

    def take(self, key: Hashable, x: float, y: float, size: tuple[float, float], gap: float) -> Edges | None:
        """Room beside a point, if there is any."""
        side = self._before.get(key, -1)
        if side < -1:
            self._sides[key] = side + 1
            return None
        if side < 0 or not (room := self._free(side, x, y, size, gap)):
            side, room = self._search(x, y, size, gap)
        self._sides[key] = side if room else -_RETRY_FRAMES - len(self._sides) % _RETRY_FRAMES
        if room:
            self._taken.append(room)
        return room

    def _search(self, x: float, y: float, size: tuple[float, float], gap: float) -> tuple[int, Edges | None]:
        best: tuple[int, Edges | None] = 0, None
        least = np.inf
        for side in range(len(_SIDES)):
            if room := self._free(side, x, y, size, gap):
                west, north = self._box[:2]
                columns = slice(max(int((room[0] - west) / _CELL_PT) - 1, 0), int((room[2] - west) / _CELL_PT) + 2)
                cells = self._inked()[
                    int((room[1] - north) / _CELL_PT) : int((room[3] - north) / _CELL_PT) + 1, columns
                ]
                if (ink := int(np.count_nonzero(cells))) < least:
                    best, least = (side, room), ink
                if not ink:
                    break
        return best

    def _free(self, side: int, x: float, y: float, size: tuple[float, float], gap: float) -> Edges | None:
        (across, down), (width, height), (west, north, box_width, box_height) = _SIDES[side], size, self._box
        left = x + across * max(width / 2 + gap, 0) - width / 2
        top = y + down * max(height / 2 + gap, 0) - height / 2
        right, bottom = left + width, top + height
        if left < west or top < north or right > west + box_width or bottom > north + box_height:
            return None
        for its_left, its_top, its_right, its_bottom in self._taken:
            if top < its_bottom and bottom > its_top and left < its_right and right > its_left:
                return None
        return left, top, right, bottom


def _inked(box: Box, segments_pt: F64, dots_pt: F64) -> Bools:
    """Which cells of the box have a line or a dot in them."""
    inked = np.zeros((int(max(box.height, 0) / _CELL_PT) + 1, int(max(box.width, 0) / _CELL_PT) + 1), bool)
    segments_pt = np.hstack([segments_pt, *((np.tile(dots_pt, 2) + cross).T for cross in _ROUND_A_DOT)])
    starts = (segments_pt[:2] - [[box.x], [box.y]]) / _CELL_PT
    cells = (starts + _ALONG * ((segments_pt[2:] - segments_pt[:2]) / _CELL_PT)).astype(np.intp)
    inked.flat[np.ravel_multi_index((cells[:, 1], cells[:, 0]), inked.shape, mode="clip")] = True
    return inked
