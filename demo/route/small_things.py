"""Small things in the landscape: sheep, cattle, boats and road vehicles. Each faces +Z."""

from functools import partial

from demo.art import lights
from demo.art.noise import Colour, toned
from demo.models.mesh import Span, bar, crosswise, joined, lathe, loft, panel, ring, slab
from demo.models.model import fixed
from demo.models.sheet import Sheet
from demo.route.buildings import PAINT, RAILWAY_GREEN, TIMBER
from demo.route.works import Maker, Work, pane, plain
from demo.stock.fittings import BLACK, RED, WHITE


def sheep() -> Work:
    fleece = lathe([(-0.55, 0.14), (-0.4, 0.3), (0.3, 0.31), (0.52, 0.17)], (226, 220, 200), 6).moved(y=0.58)
    legs = bar((0.14, -0.1, 0.3), (0.14, 0.4, 0.3), 0.05, BLACK, 3).both_sides().both_ends()
    return plain(0.7, (450, joined([fleece, legs, bar((0, 0.6, 0.48), (0, 0.28, 0.74), 0.11, BLACK)])))


def cow() -> Work:
    hide = [
        lathe([(z, 0.42), (z + 0.6, 0.44)], colour, 6) for z, colour in ((-0.9, BLACK), (-0.3, WHITE), (0.3, BLACK))
    ]
    legs = bar((0.22, -0.2, 0.7), (0.22, 0.8, 0.7), 0.09, WHITE, 3).both_sides().both_ends()
    return plain(1.4, (550, joined([joined(hide).moved(y=1), legs, bar((0, 1.1, 0.8), (0, 0.45, 1.45), 0.2, BLACK)])))


def yacht() -> Work:
    stations = ((-3, 0.8, 0.55), (-0.5, 1.15, 0.55), (1.8, 0.8, 0.65), (3.4, 0.02, 0.8))
    hull = loft([ring([(x * 0.6, -0.3), (x, y), (-x, y), (-x * 0.6, -0.3)], z) for z, x, y in stations], WHITE)
    sails = [
        panel([(0, 1.4, 0.6), (0, 9, 0.6), (0.9, 1.5, -3)], PAINT),
        panel([(0, 0.9, 3.3), (0, 7.6, 0.7), (0.8, 1.1, 0.4)], toned(RED, 1.1)),
    ]
    rigged = joined([hull, *sails, bar((0, 0.5, 0.65), (0, 9.2, 0.65), 0.06, toned(TIMBER, 2))])
    return plain(3, (1800, rigged.turned(roll_deg=-7)))


def _vehicle(paint: Colour, size_m: tuple[float, float, float], waist_m: float, cabin: Span, panes: int) -> Work:
    """`cabin` is how far along its length the roof reaches, from -1 to 1. The glass slopes down from there."""
    x, top, z = size_m[0] / 2, size_m[1], size_m[2] / 2
    (rear, front), sill = (z * share for share in cabin), 0.28
    sheet = Sheet(128, (-x, x), (0, top), (-z, z), paint)
    glazing = (waist_m + 0.05, min(top - 0.12, waist_m + 1))
    sheet.sides.window((rear + 0.1 if panes > 1 else front - 0.9, front), glazing, paint, (panes, 1))
    sheet.ends.window((-x + 0.2, x - 0.2), glazing, paint)
    sheet.ends.band((0.3, 0.45), (190, 192, 196))
    for lamp_x in (-x + 0.3, x - 0.3):
        sheet.front.disc(lamp_x, 0.66, 0.11, WHITE)
        sheet.back.disc(lamp_x, 0.66, 0.09, RED)
    body = slab([(-z, sill), (z, sill), (z, waist_m - 0.12), (z - 0.4, waist_m), (-z, waist_m)], (-x, x))
    upper = [(max(rear - 0.3, -z), waist_m), (min(front + 0.35, z), waist_m), (front, top), (rear, top)]
    wheels = crosswise([(x - 0.2, 0.33), (x + 0.02, 0.33)], BLACK, 8).moved(0, 0.33, 0.62 * z).both_sides().both_ends()
    beams = [pane((lamp_x, 0.66, z + 0.02), (0.3, 0.25), 0, lights.LAMP) for lamp_x in (-x + 0.3, x - 0.3)]
    return Work(fixed(sheet, (700, joined([body, slab(upper, (0.06 - x, x - 0.06)), wheels]))), beams)


def _car(paint: Colour) -> tuple[Maker, float]:
    return partial(_vehicle, paint, (1.65, 1.42, 4.1), 0.88, (-0.5, 0.25), 2), 4.1


ROAD_VEHICLES: dict[str, tuple[Maker, float]] = {
    "car_red": _car((170, 40, 36)),
    "car_blue": _car((60, 104, 160)),
    "car_cream": _car((224, 214, 180)),
    "car_green": _car((50, 92, 66)),
    "van": (partial(_vehicle, (214, 170, 50), (1.9, 2.1, 4.8), 1.1, (-1, 0.55), 1), 4.8),
    "bus": (partial(_vehicle, toned(RAILWAY_GREEN, 1.3), (2.4, 2.9, 9.4), 1.5, (-1, 0.97), 7), 9.4),
}
"""With their lengths, by the name of the shape."""
