"""The address that a player has been given, and what the server there has to offer. It is asked in the background."""

import time
from concurrent.futures import Future

from common.clock import hour_and_minute
from common.errors import FatalError, UsageError
from menu.picker import Picker
from menu.rows import Listing, Row
from run.background import in_background
from run.remote.address import Address, read_address
from run.remote.greeting import Offer, Welcome

_AGAIN_S = 3.0
_Place = Row[tuple[str, ...]]
_POSTS: tuple[_Place, ...] = (
    Row("tower", "The signal box", "Set the routes for everyone's trains", ("--view=tower",)),
    Row("map", "The map", "Watch the whole railway", ("--view=map",)),
)
_ANY_TRAIN: _Place = Row("any", "Drive", "The train that you last had, or else any that is free", ())


class Invitation:
    def __init__(self) -> None:
        self.text, self.trouble = "", ""
        self.welcome: Welcome | None = None
        self.places: Picker[tuple[str, ...]] = Picker("")
        """Each with its options for `drive`."""
        self._address: Address | None = None
        self._looking: Future[Welcome] | None = None
        self._due_s = 0.0

    @property
    def is_looking(self) -> bool:
        return bool(self._address and not (self.welcome or self.trouble))

    def change(self, text: str) -> None:
        if text == self.text:
            return
        self.text, self.trouble, self.welcome, self._address, self._looking, self._due_s = text, "", None, None, None, 0
        self.places.begin_afresh("")
        try:
            self._address = read_address(text) if text.strip() else None
        except UsageError as error:
            self.trouble = str(error)

    def update(self) -> None:
        if self._looking and self._looking.done():
            looked, self._looking, self._due_s = self._looking, None, time.monotonic() + _AGAIN_S
            try:
                self._show(looked.result())
            except FatalError as error:
                self.welcome, self.trouble = None, str(error)
        if (address := self._address) and not self._looking and time.monotonic() >= self._due_s:
            from run.remote.dialing import look  # Its libraries would slow the menu's start.

            self._looking = in_background("look", lambda: look(address))

    def drive_arguments(self) -> list[str]:
        address, place = self._address, self.places.chosen
        return [f"--connect={address.url}", *place.item] if self.welcome and address and place else []

    def _show(self, welcome: Welcome) -> None:
        before, self.welcome, self.trouble = self.welcome, welcome, ""
        free = (each for each in welcome.offers if each.is_kept or not each.is_taken)
        rows = (_ANY_TRAIN, *_POSTS, *(_row_of(each, welcome.clock_s) for each in free))
        shown = self.places.rows if before else ()
        if [(row.key, row.subtitle) for row in shown] != [(row.key, row.subtitle) for row in rows]:
            self.places.fill(Listing(rows))


def _row_of(offer: Offer, clock_s: float) -> _Place:
    due = f"Comes onto the line at {hour_and_minute(offer.start_s)}" if offer.start_s > clock_s else "On the line now"
    when = "Kept for a driver who has dropped" if offer.is_kept else due
    return Row(f"train {offer.working}", offer.name, when, (f"--train={offer.name}",))
