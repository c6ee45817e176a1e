"""What a route says about sound near the listener: its lineside sources, and the kind of track at any place.

A region's marker stands at its end and faces into it. So the kind of track under a car is that of the nearest marker
that faces the car along its line, and nothing has to be remembered.
"""

import math

import numpy as np

from common.coordinates import Tile, tile_of
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.content import Content
from msts.sound_places import SoundSource, TileSounds, TrackType, read_tile_sounds, read_track_types, tile_sounds_name
from viewer3d.almanac import Vector
from viewer3d.sound.scores import SILENCE, Score, Scores

_TUNNEL = 3
_STAND_INS = {_TUNNEL: "tunnel", 4: "bridge", 5: "bridge"}
"""By the usual numbers of the kinds of track."""
_ASIDE_M, _SPREAD = 10.0, 0.6
"""A marker serves this far to each side, and more further on, where the line may have curved."""
_ALONG = 0.5
"""The least cosine between a marker's heading and a car's."""


class RouteSounds:
    def __init__(self, content: Content, scores: Scores) -> None:
        self._content, self._scores = content, scores
        self._tile: Tile | None = None
        self._tiles: dict[Tile, TileSounds] = {}
        self._types: tuple[TrackType, ...] = ()
        self._types_file = content.in_route("ttype.dat")
        self._sounds: dict[int, tuple[Score, Score]] = {}
        try:
            self._types = read_track_types(self._types_file) if self._types_file else ()
        except ContentError as error:
            warn_unusable(error, "playing the demo's track sounds")
        self.sources: list[tuple[SoundSource, str]] = []
        """Each with the file that names it."""
        self._markers = np.empty((5, 0))

    def centre_on(self, position_m: Vector) -> None:
        tile = tile_of(position_m[0], position_m[2])
        if tile == self._tile:
            return
        around = [(tile[0] + x, tile[1] + z) for x in (-1, 0, 1) for z in (-1, 0, 1)]
        self._tile, self._tiles = tile, {each: self._tiles.get(each) or self._read(each) for each in around}
        self.sources = [
            (source, str(self._content.route / tile_sounds_name(each)))
            for each, sounds in self._tiles.items()
            for source in sounds.sources
        ]
        markers = [
            (
                each.position_m[0],
                each.position_m[2],
                math.sin(each.heading_r),
                math.cos(each.heading_r),
                each.track_type,
            )
            for sounds in self._tiles.values()
            for each in sounds.regions
        ]
        self._markers = np.array(markers).reshape(-1, 5).T.copy()

    def track_type(self, position_m: Vector, forward: Vector) -> int:
        if not self._markers.size:
            return 0
        x_m, z_m, east, north, types = self._markers
        x_m, z_m = position_m[0] - x_m, position_m[2] - z_m
        ahead_m, aside_m = x_m * east + z_m * north, np.abs(x_m * north - z_m * east)
        serves = (ahead_m >= 0) & (aside_m < _ASIDE_M + _SPREAD * ahead_m)
        serves &= np.abs(east * forward[0] + north * forward[2]) > _ALONG
        nearest = np.where(serves, ahead_m + aside_m, np.inf).argmin()
        return int(types[nearest]) if serves[nearest] else 0

    def track_under(self, position_m: Vector, forward: Vector, *, in_tunnel: bool) -> tuple[Score, Score]:
        """Its sounds inside and outside."""
        kind = self.track_type(position_m, forward)
        if in_tunnel and self._track(kind)[1].stands_in:
            return SILENCE, self._scores.own(_STAND_INS[_TUNNEL])
        return self._track(kind)

    def _track(self, kind: int) -> tuple[Score, Score]:
        if kind not in self._sounds:
            named = self._types[kind] if 0 <= kind < len(self._types) else TrackType("", "", "")
            stand_in = _STAND_INS.get(kind, "track")
            if kind == 0:  # Only this one is reported: a route that lacks it is apt to lack two dozen.
                outside = self._scores.named(named.outside, stand_in, str(self._types_file or ""))
            else:
                outside = self._scores.optional(named.outside, stand_in)
            inside = self._scores.optional(named.inside, "")
            is_plain = kind != 0 and outside is self._scores.own("track")
            self._sounds[kind] = self._track(0) if is_plain else (inside, outside)
        return self._sounds[kind]

    def _read(self, tile: Tile) -> TileSounds:
        file = self._content.in_route(tile_sounds_name(tile))
        try:
            return read_tile_sounds(file, tile) if file else TileSounds()
        except ContentError as error:
            warn_unusable(error, "leaving out the tile's sounds")
            return TileSounds()
