"""What the player's train has done for those it carried, and how that is put into words and marks."""

from collections.abc import Sequence

import msgspec

from common.results import Mark
from common.wording import counted
from simulator.passengers.core.network import Cargo

CARGO_NAMES = ("passengers", "mail", "bulk", "goods", "liquids")


class Ledger(msgspec.Struct):
    delivered: list[int] = msgspec.field(default_factory=lambda: [0] * len(Cargo))
    """By cargo, those that have got off."""
    fares: int = 0
    late: int = 0
    late_s: float = 0.0
    """Added up over the passengers who were late."""
    made: int = 0
    missed: int = 0
    let_down: int = 0
    """Left on the platform by a stop that was missed, or carried past it."""
    no_room: int = 0
    abandoned: int = 0
    """Left in coaches that were uncoupled."""

    def marks(self) -> list[Mark]:
        carried, marks = self.delivered[Cargo.PASSENGERS], []
        if carried + (failed := self.let_down + self.abandoned):
            mean_min = self.late_s / 60 / max(self.late, 1)
            facts = (
                (True, f"{carried:,} carried"),
                (self.late, f"{self.late:,} delayed by {mean_min:.0f} min on average"),
                (carried and not self.late, "none delayed"),
                (self.made, f"{counted(self.made, 'connection')} made"),
                (self.made or self.missed, f"{self.missed:,} missed" if self.made else _missed(self.missed)),
                (self.let_down, f"{self.let_down:,} let down by a missed stop"),
                (self.abandoned, f"{self.abandoned:,} left in uncoupled coaches"),
                (self.no_room, f"no room for {self.no_room:,}"),
            )
            upset = (max(self.late, self.missed) + failed) / (carried + failed)
            text = ", ".join(text for applies, text in facts if applies)
            marks.append(Mark("Passengers", max(round(100 * (1 - upset)), 0), text))
        if any(self.delivered[Cargo.MAIL :]):
            marks.append(Mark("Delivered", None, load_text([0, *self.delivered[Cargo.MAIL :]])))
        return marks + [Mark("Fares", None, f"{money_text(self.fares)} taken")] * bool(self.fares)


def amount_text(cargo: int, count: int) -> str:
    if cargo == Cargo.PASSENGERS:
        return counted(count, "passenger")
    return f"{counted(count, 'bag')} of mail" if cargo == Cargo.MAIL else f"{count:,} t of {CARGO_NAMES[cargo]}"


def load_text(load: Sequence[int]) -> str:
    return ", ".join(amount_text(cargo, count) for cargo, count in enumerate(load) if count)


def money_text(coins: int) -> str:
    return f"{coins / 100:,.2f}"


def _missed(count: int) -> str:
    return f"{counted(count, 'connection')} missed"
