"""The tower panel: an area's track as a schematic, the signaller's controls, and the time-distance graph."""
