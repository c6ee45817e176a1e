"""For the HUD: who and what is aboard, what waits at the next call, and which connections are tight."""

from common.clock import hour_and_minute
from simulator.passengers.core.network import Cargo
from simulator.passengers.ledger import amount_text
from simulator.passengers.queries import Aboard, Change
from viewer3d.frame import Line, Tone

_MOST_CHANGES = 2
_AT_RISK_S = 90.0


def load_lines(aboard: Aboard) -> tuple[Line, ...]:
    """Each has a text for the left, and perhaps one for the right."""
    lines = [
        Line(
            (amount_text(cargo, count), f"of {room:,}"), Tone.PLAIN if count < room else Tone.CAUTION, fill=count / room
        )
        for cargo, count, room in zip(Cargo, aboard.load, aboard.capacity, strict=True)
        if room and cargo != Cargo.MAIL
    ]
    for kinds, unit in ((slice(Cargo.MAIL), ""), (slice(Cargo.BULK, None), " t")):
        off, waiting = sum(aboard.getting_off[kinds]), sum(aboard.waiting[kinds])
        if off or waiting:
            lines.append(Line((aboard.next_name, f"{off:,}{unit} off, {waiting:,}{unit} on"), Tone.DIM))
    tightest = sorted(aboard.changes, key=lambda change: change.spare_s)[:_MOST_CHANGES]
    return (*lines, *(line for change in tightest for line in _change_lines(change)))


def _change_lines(change: Change) -> tuple[Line, Line]:
    if change.spare_s < 0:
        verdict, tone = "will miss it", Tone.DANGER
    elif change.spare_s < _AT_RISK_S:
        verdict, tone = "at risk", Tone.CAUTION
    else:
        verdict, tone = f"{change.spare_s // 60:.0f} min spare", Tone.GOOD
    train = f"{hour_and_minute(change.leaves_s)} to {change.bound_for}"
    return Line((f"{change.people:,} change at {change.station}",)), Line((train, verdict), tone)
