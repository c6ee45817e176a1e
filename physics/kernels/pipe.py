"""The brake pipe, for air or vacuum: a cell per car, with the inertia of the air between cells, so waves travel in it.

Also the driver's valve that feeds and empties it, and the main reservoir behind that. Openings are given as their
choked flow in m³/s.
"""

import math

from common.arrays import Records
from common.kernels import kernel
from physics.records import ATMOSPHERE_PA, TICK_S, Penalty, Row

GAS_CONSTANT_JPKG = 287.0 * 293.0
"""R times T, the square of the speed of a pressure wave."""
AIR_BORE_M, VACUUM_BORE_M = 0.032, 0.051
CHOKED_MPS = 0.685 * math.sqrt(GAS_CONSTANT_JPKG)
"""Times an opening's area, this gives its choked flow."""
_CHOKING_RATIO = 0.528
_FRICTION = 0.03
_LEAST_DAMPING_PER_S = 0.3
_COCK_OPENING_PAM3PS2 = 100.0
"""A cock is eased open, or the rush of air into an empty pipe would be taken for an emergency."""
COCK_OPEN_PAM3PS = 1e6

_EASING_S, _LAST_PAPS = 1.0, 2500.0
"""A self-lapping valve closes gradually. Shut at once, it would leave a surge in the pipe that kicks brakes off."""
_FEED_M3PS = 1.5e-4 * CHOKED_MPS
_EXHAUST_M3PS = 1.0e-4 * CHOKED_MPS
_ADMISSION_M3PS = 3.2e-4 * CHOKED_MPS
_EMERGENCY_M3PS = 7e-4 * CHOKED_MPS
_EJECTOR_M3PS = 0.055
_EJECTOR_LIMIT_PA = 12_000.0
"""The lowest absolute pressure that an ejector or exhauster can draw."""


@kernel
def through(opening_m3ps: float, from_pa: float, to_pa: float) -> float:
    """The air that passes an orifice each second; none if the pressures are the other way."""
    if from_pa <= to_pa:
        return 0.0
    upstream_pa = from_pa + ATMOSPHERE_PA
    unchoked = max((to_pa + ATMOSPHERE_PA) / upstream_pa - _CHOKING_RATIO, 0.0) / (1 - _CHOKING_RATIO)
    return opening_m3ps * upstream_pa * math.sqrt(1 - unchoked**2)


@kernel
def passed(opening_m3: float, from_pa: float, from_m3: float, to_pa: float, to_m3: float) -> float:
    """The air that passes between two vessels in one step: never more than would equalise them."""
    if from_pa <= to_pa:
        return 0.0
    return min(through(opening_m3, from_pa, to_pa), (from_pa - to_pa) / (1 / from_m3 + 1 / to_m3))


@kernel
def open_pipe(car: Row, opening_m3ps: float, as_far_as_pa: float) -> None:
    """Lets a car's pipe move towards the atmosphere's pressure."""
    if car.pipe_pa > 0:
        fall_pa = through(opening_m3ps, car.pipe_pa, 0.0) * TICK_S / car.pipe_m3
        car.pipe_pa = max(car.pipe_pa - fall_pa, min(as_far_as_pa, car.pipe_pa))
    else:
        rise_pa = through(opening_m3ps, 0.0, car.pipe_pa) * TICK_S / car.pipe_m3
        car.pipe_pa = min(car.pipe_pa + rise_pa, max(as_far_as_pa, car.pipe_pa))


@kernel
def flow_along_pipe(cars: Records, cab: Row) -> None:
    bore_m = VACUUM_BORE_M if cab.vacuum else AIR_BORE_M
    area_m2 = math.pi / 4 * bore_m**2
    kept = 1 - cab.leak_paps * TICK_S / cab.system_pa
    inflow, hose_ahead = 0.0, 0
    for index in range(len(cars)):
        car = cars[index]
        flow = 0.0
        if car.hose and car.rear_cock and cars[index + 1].front_cock:
            behind = cars[index + 1]
            push = 2 * area_m2 * GAS_CONSTANT_JPKG * (car.pipe_pa - behind.pipe_pa) / (car.pipe_m + behind.pipe_m)
            mean_pa = ATMOSPHERE_PA + (car.pipe_pa + behind.pipe_pa) / 2
            damping = _FRICTION * abs(car.flow_pam3ps) / (2 * bore_m * area_m2 * mean_pa)
            flow = (car.flow_pam3ps + push * TICK_S) / (1 + max(damping, _LEAST_DAMPING_PER_S) * TICK_S)
            if car.flow_limit_pam3ps < COCK_OPEN_PAM3PS:
                car.flow_limit_pam3ps += (_COCK_OPENING_PAM3PS2 + 0.1 * car.flow_limit_pam3ps) * TICK_S
                flow = min(max(flow, -car.flow_limit_pam3ps), car.flow_limit_pam3ps)
        else:
            car.flow_limit_pam3ps = 0.0
        car.flow_pam3ps = flow
        car.pipe_pa = max(car.pipe_pa * kept + (inflow - flow) * TICK_S / car.pipe_m3, -0.95 * ATMOSPHERE_PA)
        if (car.front_cock and not hose_ahead) or (car.rear_cock and not car.hose):
            open_pipe(car, area_m2 * CHOKED_MPS, 0.0)
        inflow, hose_ahead = flow, car.hose


@kernel
def _penalty_vents(cab: Row) -> bool:
    if cab.penalty == Penalty.ALERTER:
        return bool(cab.alerter_vents)
    return cab.penalty == Penalty.OVERSPEED and bool(cab.overspeed_vents)


@kernel
def _move_equalising_reservoir(cab: Row) -> None:
    """The handle gives a band of pressure, and the reservoir moves into it."""
    lowest_pa, highest_pa, fall_paps = cab.lowest_pa, cab.highest_pa, cab.fall_paps
    if cab.penalty or cab.equalising_pa > cab.prompt_pa:
        fall_paps = cab.application_paps
    if cab.penalty:
        lowest_pa, highest_pa = 0.0, min(highest_pa, cab.system_pa - cab.full_service_pa)
    if cab.equalising_pa < lowest_pa:
        rise_paps = min(cab.rise_paps, _LAST_PAPS + (lowest_pa - cab.equalising_pa) / _EASING_S)
        cab.equalising_pa = min(cab.equalising_pa + rise_paps * TICK_S, lowest_pa)
    elif cab.equalising_pa > highest_pa:
        fall_paps = min(fall_paps, _LAST_PAPS + (cab.equalising_pa - highest_pa) / _EASING_S)
        cab.equalising_pa = max(cab.equalising_pa - fall_paps * TICK_S, highest_pa)


@kernel
def work_drivers_valve(car: Row, cab: Row, suction: float) -> None:
    """The pipe on the leading car follows the equalising reservoir. `suction` is the ejectors' strength, 0 to 1."""
    if car.vent_s == TICK_S and not (cab.venting or cab.penalty):
        cab.tripped = 1  # An emergency has come up the pipe, and feeding it would only fight the brakes.
    if cab.venting or cab.tripped or _penalty_vents(cab):
        cab.equalising_pa = 0.0
        open_pipe(car, _EMERGENCY_M3PS, 0.0)
    elif cab.cut_out and not cab.penalty:
        cab.equalising_pa = abs(car.pipe_pa)
    elif cab.vacuum:
        _move_equalising_reservoir(cab)
        open_pipe(car, _ADMISSION_M3PS, -cab.equalising_pa)
        if cab.feeds and car.pipe_pa > -cab.equalising_pa:
            drawn = suction * _EJECTOR_M3PS * max(car.pipe_pa + ATMOSPHERE_PA - _EJECTOR_LIMIT_PA, 0.0) * TICK_S
            car.pipe_pa = max(car.pipe_pa - drawn / car.pipe_m3, -cab.equalising_pa)
    else:
        _move_equalising_reservoir(cab)
        open_pipe(car, _EXHAUST_M3PS, cab.equalising_pa)
        if cab.feeds and car.pipe_pa < cab.equalising_pa and car.vent_s == 0:
            fed = passed(_FEED_M3PS * TICK_S, cab.main_pa, cab.main_m3, car.pipe_pa, car.pipe_m3)
            fed = min(fed, (cab.equalising_pa - car.pipe_pa) * car.pipe_m3)
            car.pipe_pa += fed / car.pipe_m3
            cab.main_pa -= fed / cab.main_m3
    reduction = (cab.system_pa - cab.equalising_pa) / cab.full_service_pa
    cab.wire_demand = min(max(reduction, cab.ep_demand), 1.0)


@kernel
def run_compressors(cab: Row, delivery_pam3ps: float) -> None:
    """The engines' main reservoirs are joined by hoses, so they count as one."""
    if cab.main_pa < cab.restart_pa:
        cab.compressing = 1
    elif cab.main_pa >= cab.main_max_pa:
        cab.compressing = 0
    if cab.compressing:
        cab.main_pa += delivery_pam3ps * TICK_S / cab.main_m3
