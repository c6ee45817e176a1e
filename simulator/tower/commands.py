"""What a signaller can do. Each is answered by a `Remark` in `ReadTower`: done, or refused and why.

Areas and gates are numbered as `ListAreas` and `ReadArea` give them, junctions as in the `Layout`, and signals as in
the signals' `Plan`.
"""

from simulator.commands import Command


class TakeControl(Command, frozen=True):
    """From now on trains get track there only by the routes that are set. They keep what they already have."""

    area: int | None = None
    """None for every area."""


class HandBack(Command, frozen=True):
    """The dispatcher takes over. Routes that no train has taken are cancelled, and held signals released."""

    area: int | None = None
    """None for every area, and for the held signals between them."""


class SetRoute(Command, frozen=True):
    """Between two gates of one area. If others lie between, the routes from them are set as well, or none is."""

    entrance: int
    exit: int


class CancelRoute(Command, frozen=True):
    entrance: int


class MovePoints(Command, frozen=True):
    junction: int
    exit: int | None = None
    """0 or 1; None for the other."""


class HoldSignal(Command, frozen=True):
    """Keeps any stop signal at danger, in an area under control or not, or releases it."""

    signal: int
    on: bool = True


TowerCommand = TakeControl | HandBack | SetRoute | CancelRoute | MovePoints | HoldSignal
"""These act on the railway, not on a train, so they need no driver's seat."""
