"""The sound, as the updater sees it."""

from simulator.track.layout import Layout
from viewer3d.moment import Moment
from viewer3d.scenery.land import Setting


class SoundViewer:
    def __init__(self, setting: Setting, layout: Layout, volume: float) -> None:
        pass

    def hear(self, moment: Moment) -> None:
        """Every frame, minimised too."""

    def close(self) -> None:
        pass
