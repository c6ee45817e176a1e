"""What runs on the Vale of Wendle: its paths, the day's services, and the activities."""

from common.conditions import Season, Weather
from demo.route.plan import Extra, Hint, Outing, Path, Service, Wagons

PATHS = (
    Path("down", ("Kingsminster 1", "Wendlemouth 1")),
    Path("up", ("Wendlemouth 1", "Kingsminster 2")),
    Path("down_to_elmstead", ("Kingsminster 1", "Elmstead Junction 1")),
    Path("up_from_ashby", ("Ashby Mill 2", "Kingsminster 2")),
    Path("down_to_highmoor", ("Kingsminster 1", "Highmoor 1")),
    Path("branch_down", ("Elmstead Junction 3", "Highmoor 1")),
    Path("branch_up", ("Highmoor 1", "Elmstead Junction 3")),
    Path("goods_down", ("Kingsminster 1", "Elmstead yard 4")),
    Path(
        "shunting",
        tuple(f"Elmstead yard {road}" for road in ("headshunt", 1, "headshunt", 3, "headshunt", 2)),
    ),
)

_DOWN_STOPPING = (
    ("Ashby Mill", 5),
    ("Elmstead Junction", 10),
    ("Thornleigh", 17),
    ("Heronsgate", 24),
    ("Wendlemouth", 32),
)
_UP_STOPPING = (
    ("Heronsgate", 7),
    ("Thornleigh", 14),
    ("Elmstead Junction", 21),
    ("Ashby Mill", 26),
    ("Kingsminster", 32),
)
_DOWN_EXPRESS = (("Elmstead Junction", 8), ("Thornleigh", 16), ("Wendlemouth", 30))
_UP_EXPRESS = (("Thornleigh", 13), ("Elmstead Junction", 21), ("Kingsminster", 29))

SERVICES = (
    Service("Express", "footplate_express", "down", 0, _DOWN_EXPRESS),
    Service("Local", "footplate_unit", "down", 30, _DOWN_STOPPING),
    Service("Express", "footplate_express", "up", 47, _UP_EXPRESS),
    Service("Local", "footplate_unit", "up", 15, _UP_STOPPING),
    Service("Branch", "footplate_branch", "branch_down", 14, (("Highmoor", 9),), stands_minutes=8),
    Service("Branch", "footplate_branch", "branch_up", 26, (("Elmstead Junction", 9),)),
    Service("Goods", "footplate_mixed", "goods_down", 12, hours=range(7, 22, 2)),
)

STABLED = (
    Wagons("Elmstead yard 5", ("coal", "coal", "hopper", "van", "timber", "timber", "van")),
    Wagons("Highmoor quarry", ("hopper",) * 4),
)

OUTINGS = (
    Outing(
        "1_tutorial",
        "Your first train",
        "footplate_passenger",
        "down_to_elmstead",
        (8, 0),
        "Learn to drive a diesel: over the viaduct, through the tunnel, and two stops. About 12 minutes.",
        calls=(("Ashby Mill", 5.5), ("Elmstead Junction", 11.5)),
        advice="You will be shown what to do as you go. If anything goes wrong, F8 takes you back 30 seconds.",
        meets=Extra("footplate_steam", "up_from_ashby", 0.1),
        hints=(
            Hint(0.3, "The horn", "You are away! Hold Space to sound the horn."),
            Hint(0.55, "The strip", "The strip at the top right shows what lies ahead. The limit is now 50 mph."),
            Hint(0.85, "From outside", "The viaduct is ahead. 2 shows your train from outside, and 1 brings you back."),
            Hint(1.25, "From the lineside", "A steam train is coming. Watch from the lineside with 4, then press 1."),
            Hint(2.1, "Stopping", "Ashby Mill is next. Shut off with A, and at the yellow bar brake with the ' key."),
            Hint(3.3, "Going back", "Stop at the mark. If you overshoot, F8 takes you back 30 seconds to try again."),
            Hint(3.9, "The doors", "Q opens the doors, and closes them when it is time to go.", is_at_a_stand=True),
            Hint(5.1, "The tunnel", "Sound the horn for the tunnel. H turns the headlights up."),
            Hint(
                6.2, "The last stop", "Slow to 40 mph for Elmstead Junction. Brake early: the branch train will wait."
            ),
        ),
    ),
    Outing(
        "2_express",
        "The evening express",
        "footplate_express",
        "down",
        (19, 0),
        "Seven coaches the length of the vale, at up to 80 mph, to reach the estuary as the sun goes down.",
        calls=_DOWN_EXPRESS,
    ),
    Outing(
        "3_stopping",
        "All stations in the rain",
        "footplate_unit",
        "up",
        (11, 15),
        "An electric unit from the coast to the city on a wet autumn morning. Stop well, five times.",
        calls=_UP_STOPPING,
        advice="The rails are wet, so brake early.",
        season=Season.AUTUMN,
        weather=Weather.RAIN,
    ),
    Outing(
        "4_shunting",
        "Making up the goods",
        "footplate_light",
        "shunting",
        (10, 25),
        "Collect wagons from two sidings of Elmstead yard, and leave them in a third.",
        advice="Couple to the vans in siding 1 and the tanks in siding 3, drawing back into the headshunt after each. "
        "Push them all into siding 2, and uncouple. The points are set for you. Meet wagons at walking pace.",
        wagons=(
            Wagons(
                "Elmstead yard 1",
                ("van", "van", "timber"),
                "J joins the brake hoses. Then draw back into the headshunt.",
            ),
            Wagons(
                "Elmstead yard 3",
                ("tank", "tank"),
                "Draw back, push them all into siding 2, and uncouple with Shift+U.",
            ),
        ),
        season=Season.SPRING,
    ),
    Outing(
        "5_steam",
        "Steam to the moors",
        "footplate_steam",
        "down_to_highmoor",
        (15, 40),
        "A Britannia and six coaches along the main line, then up the branch at 1 in 65, in autumn.",
        calls=(("Elmstead Junction", 9), ("Highmoor", 21)),
        advice="Have the boiler full and the fire bright before the climb.",
        season=Season.AUTUMN,
    ),
)
