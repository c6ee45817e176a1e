"""Why each route from one entrance would be refused. It is found afresh every second, a few exits in each frame."""

from simulator.tower.views import TryRoutes
from viewer3d.tower.link import Link

AGAIN_S = 1.0


class Trial:
    def __init__(self, link: Link, entrance: int) -> None:
        self._link, self._entrance = link, entrance
        self.reasons: dict[int, str] = {}
        """By exit, as far as is known."""
        self.is_whole = False
        """Every exit has been tried at least once."""
        self._begin()
        self._ask()

    def go_on(self) -> None:
        """Call it once a frame. It leaves alone one that has had a question, unless all of them do."""
        link = self._link
        if self._tried is None and (link.now_s - self._begun_s >= AGAIN_S or link.sent_s >= self._begun_s):
            self._begin()
        if not link.is_busy or link.now_s - self._begun_s >= AGAIN_S / 2:
            self._ask()

    def _begin(self) -> None:
        self._begun_s = self._link.now_s
        self._tried: int | None = 0
        """How many so far; None between rounds."""

    def _ask(self) -> None:
        if self._tried is None:
            return
        if found := self._link.ask(TryRoutes(self._entrance, through=True, after=self._tried)):
            self.reasons |= found
            self._tried += len(found)
        elif found is not None:
            self._tried, self.is_whole = None, True
