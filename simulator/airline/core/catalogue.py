"""The economy: the airports and aircraft on offer, and what things cost. None of it is bred, or differs by company.

Money is in whole units. The figures are round ones for a regional airline, and are no real one's.
"""

from typing import NamedTuple

MONTH_DAYS = 30
FLYING_DAY_S = 14 * 3600.0
TURNAROUND_S, MANOEUVRE_S = 2100.0, 900.0
STARTING_CASH = 30e6

BASE_FARE, FARE_PER_KM = 40.0, 0.12
FREIGHT_SHARE = (0.0, 0.08, 0.15, 0.10)
"""By `Load`: the most that each adds to the fares, where both airports accept plenty of it."""
PLENTY = (1.0, 3000.0, 400.0, 1.0)
LANDING_PER_SEAT = 3.0

DEMOLITION, ROAD_DIVERSION, EARTH_PER_M3 = 250e3, 100e3, 0.4
AIRPORT_UPKEEP, PLANE_UPKEEP = 0.005, 0.006
"""A month, as shares of the price."""
DEPRECIATION = 0.005
"""A month."""
RESALE, AIRPORT_WORTH = 0.85, 0.5


class Size(NamedTuple):
    name: str
    long: int
    wide: int
    reach: int
    """These three are in squares. `reach` is how far round it loads are accepted."""
    most_planes: int
    price: float


SIZES = (Size("airfield", 4, 2, 6, 3, 3e6), Size("airport", 7, 2, 8, 6, 7e6), Size("city airport", 10, 3, 10, 12, 14e6))


class Aircraft(NamedTuple):
    name: str
    seats: int
    speed_mps: float
    price: float
    cost_per_hour: float
    least_size: int
    from_month: int = 0
    is_jet: bool = False


AIRCRAFT = (
    Aircraft("19-seat commuter", 19, 105, 2e6, 1050, 0),
    Aircraft("48-seat turboprop", 48, 130, 5.5e6, 2400, 0),
    Aircraft("72-seat turboprop", 72, 140, 8.5e6, 3500, 1, 36),
    Aircraft("110-seat jet", 110, 215, 15e6, 7400, 1, 84, is_jet=True),
    Aircraft("180-seat jet", 180, 230, 25e6, 12_000, 2, 144, is_jet=True),
)


def has_jets(month: int) -> bool:
    return any(each.is_jet and each.from_month <= month for each in AIRCRAFT)
