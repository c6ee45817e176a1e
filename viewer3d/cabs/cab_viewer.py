"""The cab that the player is in, on the updater: where the eye is, what is shown, and what the mouse does.

Each frame, call `work`, then `aim` if the player is in a cab, then `show`.
"""

from collections.abc import Iterable

from msts.stock import Engine
from simulator.commands import Command
from simulator.queries import Ask
from simulator.snapshot import CarLook
from viewer3d.cabs.aim import Aim
from viewer3d.cabs.cab_frame import CabFrame
from viewer3d.cabs.flat_cab import FlatCab
from viewer3d.cabs.instruments import Instruments
from viewer3d.cabs.labels import label_text
from viewer3d.cabs.library import CabLibrary
from viewer3d.cabs.lighting import CabLighting
from viewer3d.cabs.mouse import Mouse
from viewer3d.cabs.solid_cab import SolidCab, solid_controls
from viewer3d.cabs.solid_rig import wanted_solid
from viewer3d.cabs.sources import Sources
from viewer3d.frame import Label
from viewer3d.inputs import Inputs
from viewer3d.moment import Moment, Stance, Where
from viewer3d.roles.keys import KeyNames
from viewer3d.things import Things
from viewer3d.view import FIELD_OF_VIEW_R
from viewer3d.wanted import Wanted

_BARE_PITCH_R = -0.04


class CabViewer:
    def __init__(self, library: CabLibrary | None, ask: Ask) -> None:
        self.is_ready = True
        """The cab in view is loaded."""
        self.label: Label | None = None
        """Of the control under the pointer."""
        self.keys = KeyNames({})
        """The player's own keys, for labels."""
        self._library, self._ask = library, ask
        self._mouse, self._lighting = Mouse(), CabLighting()
        self._is_fireman = self._is_solid = self._is_hidden = self._is_in_view = False
        self._prefers_solid = [False, True]
        """The engineer's choice, and the fireman's: a flat cab is painted from the driver's seat only."""
        self._wanted: tuple[Wanted, ...] = ()
        self._cab: FlatCab | SolidCab | None = None
        self._sources: Sources | None = None
        self._made_for: object = None
        self._broken_solids: set[str] = set()
        self._inputs = Inputs()

    @property
    def has_pointer(self) -> bool:
        """The left button and the wheel are working a control."""
        return self._mouse.is_working

    def aim(self, look: CarLook, stance: Stance, turn_r: tuple[float, float], zoom: float, aspect: float) -> Aim:
        """`turn_r` is how far the player looks right and up in this frame, and `zoom` the wheel's clicks."""
        if cab := self._enter(look, stance):
            return cab.aim(turn_r, zoom * (not self.has_pointer), aspect, stance.fireman)
        x_m, y_m, z_m = _eye_of(look)
        aim = Aim((-x_m if stance.fireman else x_m, y_m, z_m), 0.0, _BARE_PITCH_R, FIELD_OF_VIEW_R)
        return aim.turned_round() if stance.turned else aim

    def switch_kind(self) -> str:
        """Between the flat cab and the solid one. Returns what to tell the player."""
        sources = self._sources
        if not (sources and sources.flat and sources.solid):
            return f"This engine has no {'2D' if sources and sources.solid else '3D'} cab"
        self._prefers_solid[self._is_fireman] ^= True
        self._is_hidden = False
        return "Cab: 3D" if self._prefers_solid[self._is_fireman] else "Cab: 2D"

    def toggle_panel(self) -> str:
        self._is_hidden = not self._is_hidden
        return "Cab: hidden" if self._is_hidden else "Cab: shown"

    def work(self, inputs: Inputs) -> list[Command]:
        """What the mouse does to the controls."""
        self._inputs, cab = inputs, self._cab if self._is_in_view and inputs.pointer else None
        return self._mouse.work(inputs, cab.spots() if cab else (), cab.instruments if cab else None)

    def wanted(self) -> Iterable[Wanted]:
        return self._wanted

    def show(self, moment: Moment) -> tuple[CabFrame | None, Things]:
        self.label, self.is_ready, self._is_in_view = None, True, False
        self._lighting.update(moment)
        if moment.stance.where != Where.CAB or self._is_hidden or not self._library:
            return None, Things()
        cab = self._enter(moment.look, moment.stance)
        shown = cab.show(moment) if cab else (None, Things())
        self._is_in_view = cab is not None
        self.is_ready = self._follow_solid(moment) and self._sources is not None and (not cab or cab.is_ready)
        if cab and self._mouse.over and self._inputs.pointer:
            over, brake = [spot.indicator for spot in self._mouse.over], cab.instruments.combination.brake
            text = label_text(over, moment.snapshot.cab.handles, brake, moment.clock_s, self.keys)
            self.label = Label(text, self._inputs.pointer.at)
        return shown

    def _follow_solid(self, moment: Moment) -> bool:
        """The flat cab stays until the solid one has loaded. Returns whether the one that is wanted is in use."""
        sources, was_solid = self._sources, self._is_solid
        if not (sources and sources.solid and (self._prefers_solid[self._is_fireman] or not sources.flat)):
            self._is_solid, self._wanted = False, ()
            return not was_solid
        wanted = wanted_solid(sources.solid.shape, self._lighting.best_of(sources.solid.lights))
        self._wanted, self._is_solid = (wanted,), was_solid or wanted.file in moment.scene.rigged
        if wanted.file in moment.scene.tried and wanted.file not in moment.scene.rigged:
            self._broken_solids.add(moment.look.file)
            self._made_for = None
            return False
        return was_solid

    def _enter(self, look: CarLook, stance: Stance) -> FlatCab | SolidCab | None:
        """None while it loads, or if there is none."""
        self._is_fireman = stance.fireman
        key = look.file, stance.car, stance.turned, self._is_solid
        if key != self._made_for and self._library:
            self._cab = self._made_for = None
            self._sources = self._usable_sources(self._library, look)
            if self._sources:
                self._cab, self._made_for = self._made(self._library, self._sources, look, stance.turned), key
        return self._cab

    def _usable_sources(self, library: CabLibrary, look: CarLook) -> Sources | None:
        """None while they load. A 3D cab's shape proves broken only once it is wanted."""
        if not (coming := library.sources(look)).done():
            return None
        own = coming.result()
        if own and look.file not in self._broken_solids:
            return own
        if own and own.flat:
            return Sources(own.flat, own.rear, None, own.is_stand_in)
        if not (coming := library.demo_sources(look)).done():
            return None
        return Sources((coming.result() or Sources()).flat, is_stand_in=True)

    def _made(self, library: CabLibrary, sources: Sources, look: CarLook, turned: bool) -> FlatCab | SolidCab | None:
        engine = (look.vehicle and look.vehicle.engine) or Engine()
        eye_m = _eye_of(look) if sources.is_stand_in else None
        if sources.solid and (self._is_solid or not sources.flat):
            instruments = Instruments(solid_controls(sources.solid), engine, self._ask, solid=True)
            return SolidCab(sources.solid, instruments, self._lighting, eye_m, turned)
        if flat := (turned and sources.rear) or sources.flat:
            instruments = Instruments(flat.cab.controls, engine, self._ask, solid=False)
            return FlatCab(flat, library, instruments, self._lighting, eye_m, turned)
        return None


def _eye_of(look: CarLook) -> tuple[float, float, float]:
    _, height_m, length_m = look.size_m
    return look.eye_m or (0.6, 0.7 * height_m, length_m / 2 - 1.5)
