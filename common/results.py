"""The result of an activity, as the simulator works it out, a report stores it, and the HUD and the menu show it."""

from enum import StrEnum

import msgspec


class Outcome(StrEnum):
    RUNNING = "running"
    SUCCESS = "success"
    FAILURE = "failure"


PLAN_SUBJECTS = ("Plan", "The day")
"""Of the marks that set a planned day's fares beside its plan."""


class Mark(msgspec.Struct, frozen=True):
    subject: str
    """Punctuality, Stopping, Speeding, Comfort, Safety, Work, Fuel, Passengers, Delivered, Fares or Signalling."""
    score: int | None
    """Out of 100. None for what is only measured."""
    text: str


class Result(msgspec.Struct, frozen=True):
    title: str
    outcome: Outcome
    marks: tuple[Mark, ...] = ()
    remarks: tuple[str, ...] = ()
    """Why it ended, and the author's closing words."""
    tip: str = ""

    def lines(self) -> list[tuple[str, str]]:
        """A label and a text for each mark."""
        return [
            (mark.subject, mark.text if mark.score is None else f"{mark.score}: {mark.text}") for mark in self.marks
        ]
