"""The demo's route, in words. Edit this and the next start builds it anew; `route.plan` explains the vocabulary."""

from demo.route.plan import (
    LEFT,
    RIGHT,
    Curve,
    Halt,
    Lake,
    Limit,
    Loop,
    Outing,
    Overbridge,
    Plan,
    Siding,
    Spot,
    Straight,
    Terminus,
    Viaduct,
    Village,
)

LINE = (
    Terminus("Aldermere", LEFT),
    Limit(45),
    Curve(700, -16, 1 / 100),
    Straight(160, 1 / 75),
    Curve(600, 26, 1 / 75),
    Curve(900, 14, 1 / 75),
    Straight(90),
    Viaduct(arches=11),
    Straight(90),
    Limit(60),
    Curve(800, -28, 1 / 120),
    Straight(200, 1 / 90),
    Overbridge(),
    Straight(240, 1 / 90),
    Curve(750, -24, 1 / 90),
    Curve(1100, 22, 1 / 150),
    Straight(90),
    Halt("High Rigg", LEFT),
    Curve(900, 30, 1 / 110),
    Straight(380, 1 / 110),
    Limit(40),
    Curve(650, -22, 1 / 300),
    Straight(60),
    Loop("Birchgarth", RIGHT),
    Siding("Birchgarth quarry", LEFT, 180),
    Limit(70),
    Curve(1200, -24, -1 / 200),
    Straight(350, -1 / 100),
    Overbridge(),
    Straight(300, -1 / 100),
    Curve(1000, 38, -1 / 100),
    Straight(520, -1 / 150),
    Limit(50),
    Curve(700, -30, -1 / 250),
    Straight(200),
    Limit(25),
    Straight(60),
    Siding("Kirkfell goods yard", RIGHT, 170),
    Terminus("Kirkfell", LEFT),
)

ALDER_MERE = Lake(
    level_m=60,
    arms=(
        (Spot(-0.9, 620, 330), Spot(0.1, 430, 370), Spot(0.9, 520, 400), Spot(1.6, 480, 330), Spot(2.3, 900, 260)),
        (Spot(1.33, 260, 120), Spot(1.32, 0, 52), Spot(1.28, -220, 42), Spot(1.4, -480, 22)),
    ),
    boats=(Spot(0.25, 170), Spot(0.5, 330), Spot(1.05, 260), Spot(1.33, 150), Spot(1.5, 420)),
)

OUTINGS = (
    Outing("1_morning", "Morning by the mere", "footplate_passenger", 10, "A diesel and five coaches: an easy start."),
    Outing("2_steam", "Steam over the fells", "footplate_steam", 15, "Keep a Britannia in steam up the long climb."),
    Outing("3_electric", "The evening electric", "footplate_unit", 18, "A quick unit in the low sun.", homeward=True),
    Outing(
        "4_goods", "Early goods", "footplate_goods", 8, "Hold 670 tonnes on the way down to the lake.", homeward=True
    ),
)

PLAN = Plan(
    folder="LAKES",
    name="Lakes Line",
    description="A single line from the shore of Alder Mere, over the viaduct and through the fells to Kirkfell.",
    first_tile=(-6184, 15070),
    height_m=64.5,
    heading_deg=92,
    first_limit_mph=25,
    line=LINE,
    lake=ALDER_MERE,
    villages=(
        Village(Spot(0.2, -85, 190), has_church=True),
        Village(Spot(3.05, -70, 70)),
        Village(Spot(4.75, 90, 130), has_church=True),
        Village(Spot(8.3, -85, 230), has_church=True),
    ),
    outings=OUTINGS,
)
