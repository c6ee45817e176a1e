"""An airport by its size: terminal, tower, hangars, fuel tanks, floodlights and car park, on its paving."""

import numpy as np

from demo.airline.aircraft import LIVERY, WHITE
from demo.airline.paving import ASPHALT, CONCRETE, PAINT, laid, paving
from demo.airline.plans import LIVERY_TEXTURE, PAVED_M, RUNWAY_X_M, STAND_PITCH_M, TERMINAL_X_M, AirportPlan
from demo.art.noise import Colour
from demo.models.mesh import Mesh, Span, box, extruded, joined, lathe, slab, upright
from demo.models.model import Finish, Model, Part
from demo.models.sheet import Sheet
from demo.models.view import around
from msts.material import Blend, Lighting, Material

ASPHALT_TEXTURE, CONCRETE_TEXTURE, GLAZING_TEXTURE, LIT_TEXTURE, CLADDING_TEXTURE = (
    f"{name}.ace" for name in ("asphalt", "concrete", "glazing", "lit_glazing", "cladding")
)
POOL_TEXTURE = "floodlight.ace"

_GLAZING, _LIT, _POOL, _CLADDING = (3, 3, 3), (4, 4, 4), (5, 5, 5), (6, 6, 6)
_FINISHES = {
    ASPHALT: Finish(Material(ASPHALT_TEXTURE), 40.0),
    CONCRETE: Finish(Material(CONCRETE_TEXTURE), STAND_PITCH_M),
    LIVERY: Finish(Material(LIVERY_TEXTURE)),
    _GLAZING: Finish(Material(GLAZING_TEXTURE, lighting=Lighting.SHINY), 8.0),
    _LIT: Finish(Material(LIT_TEXTURE, lit=False), 8.0, night_only=True),
    _POOL: Finish(Material(POOL_TEXTURE, Blend.ADD, lit=False), 2 * STAND_PITCH_M, night_only=True),
    _CLADDING: Finish(Material(CLADDING_TEXTURE), 8.0),
}
_STONE, _ROOF, _STEEL, _DARK, _ORANGE = (214, 208, 196), (178, 184, 190), (128, 136, 146), (44, 48, 54), (250, 110, 30)
_CARS: tuple[Colour, ...] = (190, 40, 36), (40, 70, 140), WHITE, _STEEL, _DARK, (220, 190, 90)
_HANGAR_M, _TERMINAL_DEEP_M = 52.0, 28.0


def airport(plan: AirportPlan) -> Model:
    first_m, last_m = plan.apron_z_m
    hangars_m = [last_m + 12 + _HANGAR_M * (number + 0.5) for number in range(plan.hangars)]
    stands_m, scale = [plan.stand_z_m(stand) for stand in range(plan.stands)], 0.55 + 0.15 * plan.hangars
    along_m = around((first_m + last_m) / 2, (last_m - first_m) * (0.42 if plan.hangars == 1 else 0.86))
    tank = upright([(0, 5), (7, 5), (8, 0.3)], WHITE, 14) + upright([(4.5, 5.05), (5.7, 5.05)], LIVERY, 14)
    meshes = [
        paving(plan, hangars_m[-1] + _HANGAR_M / 2),
        _terminal(along_m, 4.0 * plan.hangars),
        _car_park(along_m),
        _tower(plan.tower_m).moved(TERMINAL_X_M + 12, 0, first_m - 6),
        _hangar(scale).moved(TERMINAL_X_M).along(hangars_m),
        tank.moved(TERMINAL_X_M + 30).along(first_m - 40 - 13 * number for number in range(1 + plan.hangars)),
        _stand(has_bridge=plan.hangars > 2).along(stands_m),
        _windsock().moved(RUNWAY_X_M + 48, 0, 130 - plan.half_m),
    ]
    return Model(
        Sheet(64, (0, 1), (-200, 20), (0, 1), WHITE), [Part("MAIN", [joined(meshes)])], [2000.0], finishes=_FINISHES
    )


def _glazed(x: Span, y: Span, z: Span) -> Mesh:
    return box(x, y, z, _GLAZING) + box((x[0] - 0.2, x[1] + 0.2), y, (z[0] - 0.2, z[1] + 0.2), _LIT)


def _terminal(along_m: Span, height_m: float) -> Mesh:
    """Glass between stone ends, under a roof like a wing."""
    (first_m, last_m), deep_m = along_m, _TERMINAL_DEEP_M
    ends = box((-0.6, deep_m + 0.6), (0, height_m + 1), (-3, 3), _STONE).along(along_m)
    roof = [(-5, 2.2), (-5, 1.6), (deep_m + 4, 0.2), (deep_m + 4, 0.8), (deep_m * 0.6, 3.0), (deep_m * 0.2, 3.4)]
    columns = box((-3.4, -2.8), (0, height_m + 1.7), (-0.3, 0.3), WHITE).along(np.arange(first_m, last_m, 12.0))
    plant = box((10, 17), (height_m + 2, height_m + 4.6), (-5, 5), _STEEL).along(
        np.arange(first_m + 22, last_m - 10, 70)
    )
    meshes = [
        _glazed((0, deep_m), (0, height_m), along_m),
        box((-0.5, deep_m + 0.5), (height_m, height_m + 1.5), along_m, LIVERY),
        extruded(roof, (first_m - 6, last_m + 6), _ROOF).moved(y=height_m),
    ]
    return joined([*meshes, ends, columns, plant]).moved(TERMINAL_X_M + 4)


def _tower(height_m: float) -> Mesh:
    top = [(0, 2.4), (1.6, 4.2), (2.4, 4.2)]
    meshes = [
        upright([(2.4, 4.0), (5.2, 4.9)], _DARK, 8),
        upright([(2.8, 4.3), (4.9, 5.0)], _LIT, 8),
        upright(top, LIVERY, 8),
        upright([(5.2, 5.4), (5.8, 5.4), (6.5, 1.0)], WHITE, 8),
        upright([(6.5, 0.15), (11, 0.1)], _ORANGE, 4),
    ]
    shaft = upright([(0, 3.2), (height_m, 2.4)], _STONE, 8) + box((-7, 7), (0, 4), (-6, 6), _STONE)
    return shaft + joined(meshes).moved(y=height_m)


def _hangar(scale: float) -> Mesh:
    """Its doors face the apron, and one stands open."""
    half_m, eaves_m, deep_m = 23 * scale, 11 * scale, 42 * scale
    arch = [(half_m * np.cos(a), eaves_m + 0.28 * half_m * np.sin(a)) for a in np.linspace(0, np.pi, 9)]
    meshes = [
        box((0, deep_m), (0, eaves_m), (-half_m, half_m), _CLADDING),
        slab([(1.03 * z_m, y_m) for z_m, y_m in arch], (-0.8, deep_m + 0.8), _ROOF),
        box((-0.5, 0), (0.84 * eaves_m, eaves_m), (-half_m, half_m), LIVERY),
        box((-0.3, 0), (0, 0.84 * eaves_m), (-0.45 * half_m, 0.45 * half_m), _DARK),
    ]
    return joined(meshes)


def _stand(*, has_bridge: bool) -> Mesh:
    """Its floodlight, its pool of light, and a tug with a train of baggage."""
    x_m, side_m = TERMINAL_X_M - 3, STAND_PITCH_M / 2
    mast = upright([(0, 0.3), (18, 0.18)], _STEEL, 5) + box((-0.6, 0.2), (18, 18.7), (-1.5, 1.5), _DARK)
    pool = laid([((0, 2 * STAND_PITCH_M), (-side_m, side_m))], _POOL, PAVED_M + 0.1)
    carts = box((0, 2.4), (0.5, 1.7), (-0.7, 0.7), _STEEL) + box((0.2, 2.2), (0, 0.5), (-0.6, 0.6), _DARK)
    tug = box((0, 2.6), (0.3, 1.1), (-0.8, 0.8), _ORANGE) + box((0.3, 1.4), (1.1, 2.0), (-0.7, 0.7), _DARK)
    meshes = [
        mast.moved(x_m, 0, side_m),
        pool,
        joined([tug, carts.moved(3.2), carts.moved(6.2)]).moved(84, PAVED_M, -14),
    ]
    if has_bridge:
        meshes += [box((82, 104), (3, 5.6), (4, 6.6), _CLADDING), box((84, 84.8), (0, 3), (4.8, 5.8), _DARK)]
    return joined(meshes)


def _car_park(along_m: Span) -> Mesh:
    x_m, chance = TERMINAL_X_M + _TERMINAL_DEEP_M + 8, np.random.default_rng(1)
    bays_m = np.arange(along_m[0] + 2, along_m[1] - 2, 3.0)
    meshes = [laid([((x_m - 4, x_m + 30), along_m)], ASPHALT, PAVED_M)]
    for row_m in (x_m + 10, x_m + 24):
        meshes.append(laid([((row_m - 0.3, row_m + 4.8), around(z_m + 1.5, 0.2)) for z_m in bays_m.tolist()], PAINT))
        colours = chance.integers(0, 2 * len(_CARS) * (1 + len(bays_m) // 100), len(bays_m))
        for number, colour in enumerate(_CARS):
            car = box((0, 4.3), (0.15, 0.85), (-0.85, 0.85), colour) + box(
                (1.1, 3.3), (0.85, 1.35), (-0.75, 0.75), _DARK
            )
            meshes += [car.moved(row_m, PAVED_M, z_m) for z_m in bays_m[colours == number].tolist()]
    return joined(meshes)


def _windsock() -> Mesh:
    sock = lathe([(0, 0.5), (3.6, 0.2)], _ORANGE, 8).turned(12, 170).moved(y=6.5)
    return upright([(0, 0.12), (7, 0.08)], WHITE, 5) + sock
