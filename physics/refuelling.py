"""Fills an engine's stores of fuel, coal, water and sand."""

from msts.stock import Supply
from physics.engine_rows import SAND_KG
from physics.kernels.steam import raise_steam
from physics.records import Row

_STORES = {
    Supply.DIESEL: ("fuel_m3", "tank_m3", 0.015),
    Supply.COAL: ("coal_kg", "max_coal_kg", 100.0),
    Supply.WATER: ("water_kg", "max_water_kg", 120.0),
    Supply.SAND: ("sand_kg", "", 5.0),
}
"""What each supply fills, its capacity, and how much flows in a second."""


def refuel(engine: Row, supply: Supply, seconds: float) -> float | None:
    """Returns how full the store now is, or None if the engine has none. A dead steam engine is lit up again."""
    store, capacity, per_s = _STORES[supply]
    full = float(engine[capacity]) if capacity else SAND_KG
    if not full:
        return None
    engine[store] = min(engine[store] + per_s * seconds, full)
    if engine["coal_kg"] and engine["water_kg"] and engine["fire_kg"] < engine["grate_m2"]:
        engine["plug_melted"] = 0
        raise_steam(engine)
    return float(engine[store]) / full
