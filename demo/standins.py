"""The demo's files that stand in for missing content, named from the top of `install.demo_folder()`.

Constants only, so that anything may import this without building the demo.
"""

from collections.abc import Mapping

GROUND_TEXTURE = "GLOBAL/TEXTURES/footplate_grass.ace"
"""Rough grass. It tiles, and is drawn for one repeat per 128 m."""

FIELD_TEXTURES = (
    "GLOBAL/TEXTURES/footplate_pasture.ace",
    "GLOBAL/TEXTURES/footplate_meadow.ace",
    "GLOBAL/TEXTURES/footplate_barley.ace",
    "GLOBAL/TEXTURES/footplate_crop.ace",
)
"""Fields of 128 m, whose edges match the ground texture's and each other's."""

DETAIL_TEXTURE = "GLOBAL/TEXTURES/footplate_detail.ace"
"""Grey with a mean of 128, for one repeat per 4 m."""

TREE_TEXTURES = (
    "GLOBAL/TEXTURES/footplate_oak.ace",
    "GLOBAL/TEXTURES/footplate_spruce.ace",
    "GLOBAL/TEXTURES/footplate_birch.ace",
    "GLOBAL/TEXTURES/footplate_pine.ace",
)
"""Cut-out billboards, broadleaf and conifer in turn."""

PLAIN_TEXTURE = "GLOBAL/TEXTURES/footplate_plain.ace"

SIGNS_TEXTURE = "GLOBAL/TEXTURES/footplate_signs.ace"
"""Black `SIGN_CHARACTERS` in rows of four, as on any route's speed posts, and the paints of a plain signal."""
SIGN_CHARACTERS = "0123456789PF."
BLACK_UV, GREY_UV = (0.625, 0.875), (0.875, 0.875)

ROAD_TEXTURE = "GLOBAL/TEXTURES/footplate_road.ace"
"""One lane of asphalt, with u across and v along."""

WATER_TEXTURE = "GLOBAL/TEXTURES/footplate_water.ace"

TRACK_PROFILE = "GLOBAL/TrackProfiles/TrProfile.stf"
"""Its textures are in `GLOBAL/TEXTURES`."""

BUFFER_STOP_SHAPE = "GLOBAL/SHAPES/footplate_buffer_stop.s"
"""The origin is on the track's line at its end, and +Z points off the end."""

POINTS_LEVER_SHAPE = "GLOBAL/SHAPES/footplate_points_lever.s"
"""The origin is at the toe, and +Z is towards the exits. Its second part leans left at frame 0 and right at frame 1."""

ROAD_CARS = tuple(f"GLOBAL/SHAPES/footplate_car_{number}.s" for number in range(1, 7))

VEHICLES: Mapping[str, str] = {
    "diesel": "TRAINS/TRAINSET/footplate_diesel/diesel.eng",
    "electric": "TRAINS/TRAINSET/footplate_unit/motor.eng",
    "steam": "TRAINS/TRAINSET/footplate_steam/steam.eng",
    "tender": "TRAINS/TRAINSET/footplate_steam/tender.wag",
    "coach": "TRAINS/TRAINSET/footplate_coach/coach.wag",
    "unit_trailer": "TRAINS/TRAINSET/footplate_unit/trailer.wag",
    "hopper": "TRAINS/TRAINSET/footplate_wagons/hopper.wag",
    "van": "TRAINS/TRAINSET/footplate_wagons/van.wag",
    "tank": "TRAINS/TRAINSET/footplate_wagons/tank.wag",
}

PEOPLE = tuple(f"GLOBAL/SHAPES/footplate_person_{number}.s" for number in range(1, 17))
"""Each stands on its origin, facing +Z. Its parts are the body, and then the `LIMBS`."""
LIMBS: Mapping[str, tuple[float, float, float]] = {
    "LEFT_LEG": (-0.09, 0.9, 0.0),
    "RIGHT_LEG": (0.09, 0.9, 0.0),
    "LEFT_ARM": (-0.205, 1.41, 0.0),
    "RIGHT_ARM": (0.205, 1.41, 0.0),
}
"""With the pivots that they swing about."""
