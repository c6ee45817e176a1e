"""What a planned timetable needs besides itself, kept in a small file beside it that Open Rails ignores.

It holds the demand that the plan was made for, the fares that it expects, and the calls that are not at platforms.
"""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from common.coordinates import TILE_M
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.container import read_bytes
from msts.lookup import find_file
from simulator.activity.places import Berth
from simulator.passengers.core.network import Cargo
from simulator.scenario import Scenario
from simulator.track.layout import Layout

MOST_A_DAY = 1e6

_LARGEST_BYTES = 2**20
_NEAR_TRACK_M = 5.0
_Metres = Annotated[float, msgspec.Meta(ge=-1e5 * TILE_M, le=1e5 * TILE_M)]
Point = tuple[_Metres, _Metres, _Metres]
_ADay = Annotated[float, msgspec.Meta(ge=0, le=MOST_A_DAY)]


class Terms(msgspec.Struct, frozen=True):
    version: Literal[1]
    demand: Annotated[list[_ADay], msgspec.Meta(min_length=len(Cargo), max_length=len(Cargo))]
    """By cargo, a day, over the whole route."""
    fares: dict[str, Annotated[int, msgspec.Meta(ge=0, le=10**15)]]
    """In coins, by train."""
    berths: Annotated[list[tuple[str, Point, Point]], msgspec.Meta(max_length=5000)]
    """A row's name, and the two ends of a length of track at which trains call for it."""

    def berths_on(self, layout: Layout) -> list[Berth]:
        berths = []
        for name, *ends_m in self.berths:
            first, last = (layout.locate(np.array(end_m), _NEAR_TRACK_M) for end_m in ends_m)
            if first and last:
                berths.append(Berth(name, False, (first, last)))
        return berths

    def laid_on(self, scenario: Scenario) -> Scenario:
        """Its living world learns what each train is expected to take."""
        if not (world := scenario.world):
            return scenario
        fares = tuple(self.fares.get(scenario.workings[diagram.working].name, 0) for diagram in world.diagrams)
        world = msgspec.structs.replace(world, planned_fares=fares)
        return msgspec.structs.replace(scenario, world=world)


def terms_file(timetable: Path) -> Path:
    return timetable.with_suffix(".footplate-plan")


def read_terms(timetable: Path) -> Terms | None:
    """None for a timetable that was not planned here."""
    if not (file := find_file(timetable.parent, terms_file(timetable).name)):
        return None
    try:
        return msgspec.json.decode(read_bytes(file, _LARGEST_BYTES), type=Terms)
    except (ContentError, ValueError, RecursionError) as error:
        reason = error.reason if isinstance(error, ContentError) else f"this is not a plan's file: {error}"
        warn_unusable(ContentError(file, reason), "running the timetable as any other")
        return None
