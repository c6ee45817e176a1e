"""The commands that change the living world. Like any others, they are saved and replayed."""

from typing import Annotated

from msgspec import Meta

from simulator.commands import Command
from simulator.passengers.core.rules import Rules

Shares = dict[str, Annotated[float, Meta(ge=0, le=1)]]
"""By the name of a station, the share of its possible travellers that still come."""


class SetRules(Command, frozen=True):
    rules: Rules


class SetCustom(Command, frozen=True):
    """As earlier days have left it. It is for the start of a run, and sends home those who would not have come."""

    shares: Shares
