"""What the instruments of a cab read, for the `ReadInstruments` query."""

from simulator.player import Player


def cab_readings(player: Player, car: int, clock_s: float) -> dict[str, float]:
    return {}
