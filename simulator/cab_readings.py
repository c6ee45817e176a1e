"""What the instruments of a cab read, for the `ReadInstruments` query: the engine's own figures, and the line's."""

from msts.signal_config import Aspect
from physics.readings import readings
from simulator.monitor import signals_ahead
from simulator.player import Player


def cab_readings(player: Player, car: int, clock_s: float) -> dict[str, float]:
    """Nothing for a car that is no engine. With no signal in sight, the cab signal shows clear."""
    train = player.train
    if not (0 <= car < len(train.dynamics.cars) and (own := readings(train.dynamics, car))):
        return {}
    heading = train.heading(by_reverser=True)
    limit_mps, front_m = train.limit_mps(heading), train.span(heading)[1]
    signal = next((mark for mark in signals_ahead(train, heading, player.duty) if mark.distance_m >= front_m), None)
    return own | {
        "clock_s": clock_s,
        "distance_m": player.distance_m,
        "limit_mps": limit_mps,
        "signal_limit_mps": min(signal.speed_mps, limit_mps) if signal else limit_mps,
        "aspect": signal.aspect if signal else Aspect.CLEAR_2.value,
    }
