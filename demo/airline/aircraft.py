"""The aircraft: high-winged turboprops with a T tail, and low-winged jets, each built to its `AircraftPlan`.

What is in the airline's colour has a texture of its own, which is changed when the shape is loaded.
"""

from collections.abc import Sequence

import numpy as np

from demo.airline.plans import LIVERY_TEXTURE, AircraftPlan
from demo.art.noise import Colour
from demo.models.mesh import Mesh, Point, bar, box, crosswise, facets, joined, lathe, loft
from demo.models.model import Finish, Model, Part
from demo.models.sheet import Sheet
from demo.models.view import around
from msts.material import Lighting, Material

LIVERY: Colour = (255, 0, 255)
WHITE: Colour = (246, 247, 248)
_WING, _METAL, _DARK, _GLASS, _SEAM = (206, 211, 217), (170, 175, 182), (30, 31, 34), (26, 36, 48), (150, 156, 165)
_SIDES = 20
_NOSE = ((0, 0.02, -0.32), (0.06, 0.17, -0.32), (0.25, 0.35, -0.29), (0.6, 0.53, -0.24), (0.95, 0.65, -0.2))
_BROW = ((1.45, 0.84, -0.08), (2.0, 0.95, -0.02), (2.8, 1, 0))
"""In radii: the distance from the tip, the radius there, and the height of its middle."""
_TAIL = ((0.6, 1, 0), (0.66, 0.99, 0), (0.72, 0.93, 0.06), (0.79, 0.8, 0.17), (0.86, 0.62, 0.32), (0.93, 0.4, 0.48))
"""Likewise, but from the tip in lengths."""
_AEROFOIL = np.array([(0, 0), (0.04, 0.36), (0.3, 0.6), (0.65, 0.4), (1, 0), (0.65, -0.25), (0.3, -0.4), (0.04, -0.26)])
_NOSE_AHEAD = 0.5
"""Of the main wheels, in lengths."""


def aircraft(plan: AircraftPlan) -> Model:
    nose_m = _NOSE_AHEAD * plan.length_m
    flying = _jet(plan) if plan.is_jet else _turboprop(plan)
    parts = [Part("MAIN", [_fuselage(plan) + flying]), Part("GEAR", [_gear(plan)])]
    for label, side in () if plan.is_jet else (("PROPELLER_R", 1), ("PROPELLER_L", -1)):
        x_m, y_m, z_m = plan.hub_m
        parts.append(Part(label, [_propeller(1.35 * plan.radius_m)], (side * x_m, y_m, z_m)))
    across_m, up_m = around(0, 2 * plan.radius_m), (plan.axis_m - 4 * plan.radius_m, plan.axis_m + plan.radius_m)
    sheet = Sheet(512, across_m, up_m, (nose_m - plan.length_m, nose_m), WHITE)
    _paint(sheet, plan)
    livery = Finish(Material(LIVERY_TEXTURE, lighting=Lighting.SHINY))
    return Model(sheet, parts, [2000.0], Lighting.SHINY, finishes={LIVERY: livery})


def _paint(sheet: Sheet, plan: AircraftPlan) -> None:
    nose_m, radius_m, axis_m = _NOSE_AHEAD * plan.length_m, plan.radius_m, plan.axis_m
    front_m, rear_m = nose_m - 3.0 * radius_m, nose_m - 0.76 * plan.length_m
    for z_m in np.arange(rear_m + 1.2, front_m - 1.0, 0.78).tolist():
        sheet.sides.fill(around(z_m, 0.36), around(axis_m + 0.22 * radius_m, 0.44), _GLASS, 0.1)
    for z_m in (front_m, rear_m):
        sheet.sides.outline(around(z_m, 0.85), (axis_m - 0.4 * radius_m, axis_m + 0.6 * radius_m), _SEAM, 0.06, 0.15)


def _fuselage(plan: AircraftPlan) -> Mesh:
    length_m, radius_m = plan.length_m, plan.radius_m
    stations = [(back * radius_m, *rest) for back, *rest in (*_NOSE, *_BROW)]
    stations += [(back * length_m, *rest) for back, *rest in (*_TAIL, (1, 0.13, 0.62))]
    back_m, radii, rises = np.array(stations).T[..., None]
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    x_m, y_m = radius_m * radii * np.sin(angles), plan.axis_m + radius_m * (rises + radii * np.cos(angles))
    rings = np.stack(np.broadcast_arrays(x_m, y_m, _NOSE_AHEAD * length_m - back_m), axis=-1)
    hull = loft(rings)
    _, middle_y_m, middle_z_m = hull.corners.mean(axis=1).T
    from_nose_m = _NOSE_AHEAD * length_m - middle_z_m
    rise, radius = (np.interp(from_nose_m, back_m[:, 0], each[:, 0]) for each in (rises, radii))
    up = ((middle_y_m - plan.axis_m) / radius_m - rise) / radius
    is_coloured = ((up < -0.31) & (from_nose_m > 0.95 * radius_m)) | (from_nose_m > 0.79 * length_m)
    hull = hull.recoloured(from_nose_m < _BROW[-1][0] * radius_m, WHITE).recoloured(is_coloured, LIVERY)
    return hull + _windscreen(rings[len(_NOSE) - 1 : len(_NOSE) + 2]).both_sides()


def _windscreen(rings: np.ndarray) -> Mesh:
    """Panes a little proud of the facets between three rings."""
    panes = []
    for ring, point, low, high in ((0, 0, 0.05, 0.9), (0, 1, 0.05, 0.95), (0, 2, 0.3, 1.0), (1, 3, -0.5, 0.45)):
        front, back = rings[ring : ring + 2, point : point + 2]
        (a, b), (d, c) = front + low * (back - front), front + high * (back - front)
        corners = np.array([a, b, c, d])
        panes.append(corners.mean(axis=0) + 0.93 * (corners - corners.mean(axis=0)) + (0.02, 0.025, 0.02))
    return facets(panes, (0.5, 1, 0.5), _GLASS)


def _surface(
    sections: Sequence[tuple[Point, float]], thickness: float, colour: Colour, *, upright: bool = False
) -> Mesh:
    """Through the leading edge and the chord of each section."""
    back, out = _AEROFOIL.T
    shape = np.column_stack([out * thickness * upright, out * thickness * (not upright), -back])
    return loft([np.add(edge_m, chord_m * shape) for edge_m, chord_m in sections], colour)


def _fin(plan: AircraftPlan, height_m: float, sweep: float, top_chord: float) -> tuple[Mesh, Point]:
    """With a white bird on it. Also its top, at the leading edge."""
    length_m, foot_m = plan.length_m, plan.axis_m + 0.75 * plan.radius_m
    edge_m, chord_m = (_NOSE_AHEAD - 0.79) * length_m, 0.17 * length_m
    top = 0.0, foot_m + height_m, edge_m - sweep * height_m
    fin = _surface([((0, foot_m, edge_m), chord_m), (top, top_chord * chord_m)], 0.08, LIVERY, upright=True)
    root = (0, foot_m, edge_m + 0.11 * length_m), 0.2 * length_m
    fillet = _surface(
        [root, ((0, foot_m + 0.3 * height_m, edge_m - 0.32 * sweep * height_m), 0.1)], 0.04, LIVERY, upright=True
    )

    def on_fin(back: float, up: float) -> Point:
        chord = 1 + up * (top_chord - 1)
        return (
            0.05 * chord_m * chord + 0.01,
            foot_m + up * height_m,
            edge_m - up * sweep * height_m - back * chord * chord_m,
        )

    wings = [((0.14, 0.36), (0.5, 0.42), (0.8, 0.84)), ((0.14, 0.36), (0.56, 0.26), (0.88, 0.52))]
    bird = facets([[on_fin(*point) for point in wing] for wing in wings], (1, 0, 0), WHITE)
    return fin + fillet + bird.both_sides(), top


def _turboprop(plan: AircraftPlan) -> Mesh:
    length_m, radius_m, wing_m, (x_m, y_m, hub_m) = plan.length_m, plan.radius_m, plan.wing_y_m, plan.hub_m
    chord_m, edge_m = 0.108 * plan.span_m, 0.05 * plan.span_m
    sections = [((0, wing_m, edge_m), chord_m), ((x_m, wing_m, edge_m), chord_m), (plan.wing_tip_m, 0.52 * chord_m)]
    girth = (
        (hub_m - 0.2, 0.22),
        (hub_m - 0.6, 0.36),
        (edge_m, 0.44),
        (edge_m - chord_m / 2, 0.36),
        (-0.8 * chord_m, 0.1),
    )
    nacelle = lathe([(z_m, share * radius_m) for z_m, share in girth], LIVERY).moved(x_m, y_m - 0.08)
    pod = lathe(
        [(z * radius_m, r * radius_m) for z, r in ((2, 0.03), (1.2, 0.32), (0, 0.42), (-1, 0.3), (-2, 0.03))], LIVERY
    )
    fin, (_, top_m, top_z_m) = _fin(plan, 0.185 * length_m**0.7 * 2.6, 0.62, 0.6)
    tail = [((0, top_m, top_z_m + 0.1), 0.09 * length_m), ((0.16 * plan.span_m, top_m, top_z_m - 0.5), 0.05 * length_m)]
    half = _surface(sections, 0.17, WHITE) + nacelle + _surface(tail, 0.11, WHITE)
    return (half + pod.moved(0.85 * radius_m, plan.axis_m - 0.65 * radius_m)).both_sides() + fin


def _jet(plan: AircraftPlan) -> Mesh:
    length_m, radius_m, wing_m, half_m = plan.length_m, plan.radius_m, plan.wing_y_m, plan.span_m / 2
    tip_m, chord_m, edge_m = plan.wing_tip_m, 0.42 * half_m, 0.27 * half_m
    kink = 0.35 * half_m, wing_m + 0.3 * (tip_m[1] - wing_m), edge_m + 0.35 * (tip_m[2] - edge_m)
    wing = _surface([((0, wing_m, edge_m), chord_m), (kink, 0.55 * chord_m), (tip_m, 0.2 * chord_m)], 0.12, _WING)
    lifted = tip_m[0] + 0.5, tip_m[1] + 0.11 * half_m, tip_m[2] - 0.1 * half_m
    winglet = _surface([(tip_m, 0.2 * chord_m), (lifted, 0.07 * chord_m)], 0.09, LIVERY, upright=True)
    fan_m, at_m = 0.55 * radius_m, (plan.engine_x_m, kink[1] - 0.72 * radius_m, kink[2] + 1.9 * radius_m)

    def turned(colour: Colour, *profile: tuple[float, float]) -> Mesh:
        return lathe([(z * fan_m, r * fan_m) for z, r in profile], colour, 16).moved(*at_m)

    engine = turned(LIVERY, (-0.2, 0.96), (-1, 1.04), (-2.2, 0.98), (-3.1, 0.76)) + turned(
        _METAL, (0, 0.86), (-0.2, 0.96)
    )
    engine += turned(_DARK, (0.01, 0.76), (0, 0.78)) + turned(_METAL, (0.25, 0.01), (0, 0.2))
    engine += turned(_METAL, (-3.1, 0.55), (-4, 0.36), (-4.7, 0.03))
    pylon = box(around(at_m[0], 0.25), (at_m[1], kink[1] - 0.1), (kink[2] - 1.5, at_m[2] - 1.6 * fan_m), _WING)
    tail_y_m, tail_z_m = plan.axis_m + 0.45 * radius_m, (_NOSE_AHEAD - 0.86) * length_m
    tail = [
        ((0, tail_y_m, tail_z_m), 0.105 * length_m),
        ((0.37 * half_m, tail_y_m + 0.6, tail_z_m - 0.24 * half_m), 1.2),
    ]
    half = joined([wing, winglet, engine, pylon, _surface(tail, 0.1, _WING)])
    return half.both_sides() + _fin(plan, 0.18 * length_m, 0.8, 0.34)[0]


def _propeller(radius_m: float) -> Mesh:
    outline = ((0.1, 0.05), (0.55, 0.17), (0.9, 0.11), (1, 0.03))
    blade = _surface([((r * radius_m, 0, c * radius_m / 2), c * radius_m) for r, c in outline], 0.15, _DARK).turned(55)
    spinner = lathe([(0.3 * radius_m, 0.01), (0.15 * radius_m, 0.12 * radius_m), (-0.22, 0.17 * radius_m)], WHITE)
    return joined([spinner, *(blade.turned(roll_deg=60 * number) for number in range(6))])


def _gear(plan: AircraftPlan) -> Mesh:
    def leg(x_m: float, z_m: float, wheel_m: float, top_m: float) -> Mesh:
        tyre = crosswise([(0.08, 0.8 * wheel_m), (0.14, wheel_m), (0.3, wheel_m), (0.38, 0.8 * wheel_m)], _DARK)
        wheels = (tyre + crosswise([(0.3, 0.45 * wheel_m), (0.4, 0.4 * wheel_m)], _METAL, 8)).both_sides()
        return wheels.moved(x_m, wheel_m, z_m) + bar((x_m, wheel_m, z_m), (x_m, top_m, z_m), 0.11, _METAL, 6)

    radius_m, belly_m = plan.radius_m, plan.axis_m - 0.6 * plan.radius_m
    main = leg((1.6 if plan.is_jet else 1.1) * radius_m, 0, 0.29 * radius_m, belly_m)
    return main.both_sides() + leg(0, _NOSE_AHEAD * plan.length_m - 2 * radius_m, 0.2 * radius_m, belly_m)
