"""Loads cabs through the workers, and keeps them."""

from simulator.snapshot import CarLook
from viewer3d.scenery.land import Setting
from viewer3d.streaming import Submit


class CabLibrary:
    def __init__(self, setting: Setting, submit: Submit) -> None:
        """Made behind the loading screen, before any kernel is loaded."""

    def want(self, look: CarLook) -> None:
        """Starts loading this engine's cab, and does not wait."""
