"""All that moves in the scenery, as the updater sees it."""

from collections.abc import Iterable

from viewer3d.moment import Moment
from viewer3d.scenery.land import Dress
from viewer3d.signals.signal_viewer import SignalViewer
from viewer3d.things import Things
from viewer3d.wanted import Wanted


class Lineside:
    def __init__(self) -> None:
        self.dress: Dress | None = None
        self._signals = SignalViewer()

    def wanted(self) -> Iterable[Wanted]:
        return ()

    def things(self, moment: Moment) -> Things:
        snapshot, is_day = moment.snapshot, moment.ambience.daylight > 0.5
        workings, states = moment.scene.workings, snapshot.signals.draw_states
        return Things(self._signals.placements(workings, states, snapshot.crossings, moment.clock_s, is_day=is_day))
