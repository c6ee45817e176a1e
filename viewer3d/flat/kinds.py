"""The flat viewers that there are. Each is imported when it is first opened, so that it costs the start nothing."""

import pkgutil
from typing import NamedTuple

from viewer3d.flat.seam import Desk, FlatViewer


class Kind(NamedTuple):
    title: str
    maker: str
    """ "module:Class", which is called with the `Desk`."""
    messages_above: float
    """The share of its height, at the bottom, that messages leave clear."""
    most_messages: int
    needs_lines: bool = False
    """Those of the time-distance graph."""

    def make(self, desk: Desk) -> FlatViewer:
        viewer: FlatViewer = pkgutil.resolve_name(self.maker)(desk)
        return viewer


KINDS = {
    "map": Kind("Map", "viewer3d.maps.map_viewer:MapViewer", 0.03, 3),
    "tower": Kind("Tower", "viewer3d.tower.tower_viewer:TowerViewer", 0.26, 1, needs_lines=True),
}
