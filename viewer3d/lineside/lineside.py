"""All that moves in the scenery, as the updater sees it, and the textures that the scenery should now have."""

from typing import TYPE_CHECKING

from common.conditions import Weather
from viewer3d.lineside.road_traffic import RoadTraffic
from viewer3d.moment import Moment
from viewer3d.scenery.land import Dress
from viewer3d.signals.signal_viewer import SignalViewer
from viewer3d.things import Things

if TYPE_CHECKING:
    from viewer3d.airline.air_viewer import AirViewer


class Lineside:
    def __init__(self) -> None:
        self.dress: Dress | None = None
        self._signals, self._traffic = SignalViewer(), RoadTraffic()
        self._air: AirViewer | None = None

    def things(self, moment: Moment) -> Things:
        snapshot, ambience, workings = moment.snapshot, moment.ambience, moment.scene.workings
        is_day, crossings, clock_s = ambience.daylight > 0.5, snapshot.crossings, moment.clock_s
        self.dress = Dress(ambience.season, ambience.weather == Weather.SNOW, not is_day)
        working = self._signals.placements(
            workings, snapshot.signals.draw_states, crossings, clock_s, is_day=is_day, points=snapshot.points
        )
        cars, air = (
            self._traffic.placements(workings.lanes, moment.view.eye, crossings, clock_s),
            self._in_the_air(moment),
        )
        return air._replace(placements=(*working, cars, *air.placements))

    def _in_the_air(self, moment: Moment) -> Things:
        if moment.scene.airways and not self._air:
            from viewer3d.airline.air_viewer import AirViewer

            self._air = AirViewer(moment.scene.airways)
        return self._air.things(moment) if self._air else Things()
