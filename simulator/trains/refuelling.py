"""Fills a standing train from the fuel and water points beside it."""

from collections.abc import Iterator, Sequence

from msts.stock import Supply
from simulator.track.lineside import FuelPoint
from simulator.trains.train import Train

_HOSE_M = 3.0
"""How far beyond a car's ends a fuel point still reaches it."""
_IN_SIGHT_M = 1000.0


def fill(train: Train, fuel_points: Sequence[FuelPoint], seconds: float) -> str:
    """Lets supplies flow for a time. Returns why they have stopped or cannot start, or nothing while they flow."""
    if not train.is_standing:
        return "The train must be standing to refuel"
    takers = sorted(_takers(train, fuel_points))
    if not takers or takers[0][0] > _IN_SIGHT_M:
        return "There is no fuel or water point for this train here"
    reached = [(car, supply) for short_m, car, supply in takers if short_m <= 0]
    if not reached:
        return f"The {takers[0][2].name.lower()} point is {takers[0][0]:.0f} m out of reach"
    levels = [train.dynamics.refuel(car, supply, seconds) for car, supply in reached]
    if all(level is None or level >= 1 for level in levels):
        return f"Full of {' and '.join(sorted({supply.name.lower() for _, supply in reached}))}"
    return ""


def _takers(train: Train, fuel_points: Sequence[FuelPoint]) -> Iterator[tuple[float, int, Supply]]:
    """Each car that takes what a point on this line supplies, after how far it is out of that point's reach."""
    dynamics = train.dynamics
    for place, supply in fuel_points:
        for distance_m, _ in train.stretch.find(place):
            for index, car in enumerate(dynamics.cars):
                if car.kind in ("engine", "tender") and dynamics.refuel(index, supply, 0.0) is not None:
                    yield abs(distance_m - dynamics.position_m[index]) - car.length_m / 2 - _HOSE_M, index, supply
