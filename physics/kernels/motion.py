"""One mass per car, joined by draft gear, moved by semi-implicit Euler steps.

Brakes and resistance are dry friction: they can stop a car dead but never push it, so a parked train does not creep.
"""

import math

from common.arrays import Records
from common.kernels import kernel
from common.units import GRAVITY_MPS2, KMH
from physics.records import BROKE, DERAILED, HIT_BUFFERS, OVERTURNED, TICK_S, Row

CURVE_RESISTANCE_NMPKG = 6.85
"""Over the radius: 0.8 lbf a short ton for each degree of curve."""
TUNNEL_DRAG = 2.2
BALLAST_FRICTION = 0.35
CRUSH_N = 6e6
"""Above the hardest yard impacts. Underframes buckle here, and go on buckling at this force."""
BUFFERS_HOLD_MPS = 15 * KMH
_BUMP_MPS = 0.5
_BALANCE_R = 0.4
"""The lean at which a car's weight no longer rights it."""
_DERAILED_LEAN_R = 0.07


@kernel
def survey_line(cars: Records, knots: Records) -> None:
    """Gives each car the line under it. Gravity comes from its bogies' heights, so a change of grade is no jolt."""
    knot, past = 0, len(knots)
    while past - knot > 1:
        middle = (knot + past) // 2
        if knots[middle].distance_m <= cars[0].position_m:
            knot = middle
        else:
            past = middle
    for index in range(len(cars)):
        car = cars[index]
        rise_m = 0.0
        for side in range(1, -2, -1):
            place_m = car.position_m + 0.5 * (car.speed_mps * TICK_S + side * car.bogie_spacing_m)
            while knot > 0 and knots[knot].distance_m > place_m:
                knot -= 1
            while knot + 1 < len(knots) and knots[knot + 1].distance_m <= place_m:
                knot += 1
            here = knots[knot]
            rise_m += side * (here.height_m + here.gradient * (place_m - here.distance_m))
            if side == 0:
                car.curvature_per_m, car.in_tunnel, car.wired = here.curvature_per_m, here.tunnel, here.wired
        car.gravity_n = -car.mass_kg * GRAVITY_MPS2 * rise_m / car.bogie_spacing_m


@kernel
def resistance_n(car: Row, speed_mps: float, leads: bool) -> float:
    """Magnitude only. `leads` is whether the car meets the air first."""
    air = car.davis_c_ns2pm2 * (1.0 if leads else car.trailing_factor) * (TUNNEL_DRAG if car.in_tunnel else 1.0)
    force_n = car.davis_a_n + (car.davis_b_nspm + air * speed_mps) * speed_mps
    if speed_mps < car.merge_speed_mps:
        force_n += (car.starting_n - car.davis_a_n) * (1 - speed_mps / car.merge_speed_mps)
    force_n += car.mass_kg * CURVE_RESISTANCE_NMPKG * abs(car.curvature_per_m)
    if car.derailed:
        force_n += car.mass_kg * GRAVITY_MPS2 * BALLAST_FRICTION
    return float(force_n)


@kernel
def derail(car: Row, cab: Row, event: int) -> None:
    if not car.derailed:
        car.derailed = 1
        car.events |= event
        cab.happened = cab.tripped = 1
        if event == DERAILED:
            car.roll_r = math.copysign(_DERAILED_LEAN_R, math.sin(car.position_m))


@kernel
def lean(car: Row, cab: Row) -> None:
    """A rigid body rocking on the outer rail: a brief excess of speed lifts the wheels, and a lasting one is fatal."""
    outward_mps2 = car.speed_mps**2 * car.curvature_per_m
    if car.roll_r == 0 and abs(outward_mps2) <= car.tipping_mps2:
        return
    side = math.copysign(1.0, car.roll_r if car.roll_r else outward_mps2)
    lean_r = abs(car.roll_r)
    if lean_r > _BALANCE_R:
        derail(car, cab, OVERTURNED)
        outward_mps2 = 0.0
    elif car.derailed:
        return
    righting_mps2 = car.tipping_mps2 * (1 - lean_r / _BALANCE_R)
    car.roll_rps += (side * outward_mps2 - righting_mps2) / (1.5 * car.gravity_height_m) * TICK_S
    lean_r += car.roll_rps * TICK_S
    if not 0 < lean_r < math.pi / 2:
        lean_r, car.roll_rps = min(max(lean_r, 0.0), math.pi / 2), 0.0
    car.roll_r = side * lean_r if lean_r else 0.0


@kernel
def draft_gear_n(car: Row, stretch_m: float, parting_mps: float) -> float:
    """Tension. The gear sticks, stiffly, until its force meets the loading or the unloading curve: that is friction."""
    moved_m, car.stretch_m = stretch_m - car.stretch_m, stretch_m
    travel_m = abs(stretch_m) - car.half_slack_m
    if travel_m <= 0 or (car.parted and stretch_m > 0):
        car.gear_n = 0.0
        return 0.0
    if travel_m < car.knee_m:
        spring_n = car.knee_n * travel_m / car.knee_m
    else:
        closed = (min(travel_m, car.solid_m) - car.knee_m) / (car.solid_m - car.knee_m)
        spring_n = car.knee_n + (car.solid_n - car.knee_n) * closed
    frame_n = car.lock_npm * max(travel_m - car.solid_m, 0.0)
    loading_n, unloading_n = spring_n + frame_n, spring_n * car.unloading + frame_n
    sense = math.copysign(1.0, stretch_m)
    held_n = min(max(sense * (car.gear_n + car.lock_npm * moved_m), unloading_n), loading_n)
    car.gear_n = sense * held_n
    return float(sense * min(max(held_n + sense * car.damping_nspm * parting_mps, unloading_n), loading_n))


@kernel
def _overload(car: Row, behind: Row, cab: Row) -> None:
    if car.coupler_n > 0:
        car.parted, car.hose, car.coupler_n = 1, 0, 0.0
        car.events |= BROKE
        cab.happened = cab.tripped = 1
        return
    derail(car, cab, DERAILED)
    derail(behind, cab, DERAILED)
    if car.pitch_m > 0.25 * (car.length_m + behind.length_m):
        buckled_m = (-car.coupler_n - CRUSH_N) / car.lock_npm
        car.pitch_m -= buckled_m
        car.stretch_m += buckled_m
        car.coupler_n = car.gear_n = -CRUSH_N


@kernel
def move_cars(cars: Records, cab: Row, step_s: float) -> bool:
    """Returns whether anything is moving."""
    moving, pull_n = False, 0.0
    for index in range(len(cars)):
        car = cars[index]
        if index + 1 < len(cars):
            behind = cars[index + 1]
            stretch_m = car.position_m - behind.position_m - car.pitch_m
            car.coupler_n = draft_gear_n(car, stretch_m, car.speed_mps - behind.speed_mps)
            if not -CRUSH_N <= car.coupler_n <= car.break_n:
                _overload(car, behind, cab)
        per_newton = step_s / car.inertia_kg
        free_mps = car.speed_mps + (car.drive_n + pull_n - car.coupler_n) * per_newton
        speed_mps = math.copysign(max(abs(free_mps) - car.drag_n * per_newton, 0.0), free_mps) + 0.0
        moving |= speed_mps != 0 or car.speed_mps != 0
        car.speed_mps = speed_mps
        car.position_m += speed_mps * step_s
        if not car.sliding:
            car.rolled_m += speed_mps * step_s
        pull_n = car.coupler_n
    return moving


@kernel
def meet_buffers(car: Row, cab: Row, buffer_m: float, sense: float, step_s: float) -> None:
    """The end car stops dead and the draft gear takes the blow, unless it is fast enough to go through."""
    beyond_m = sense * (car.position_m - buffer_m) + car.length_m / 2
    closing_mps = sense * car.speed_mps
    if beyond_m <= 0 or closing_mps <= 0 or car.derailed:
        return
    if closing_mps > _BUMP_MPS:
        car.events |= HIT_BUFFERS
        car.impact_mps = closing_mps
        cab.happened = 1
    if closing_mps > BUFFERS_HOLD_MPS:
        car.speed_mps = sense * math.sqrt(closing_mps**2 - BUFFERS_HOLD_MPS**2)
        derail(car, cab, DERAILED)
    else:
        car.position_m -= sense * min(beyond_m, closing_mps * step_s)
        car.speed_mps = 0.0
