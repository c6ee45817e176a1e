"""Gives key events their meaning: commands for the simulator, actions for the viewer, and ids for the roles.

Events are heard one at a time, since each may change the role, and with it what the next one means.
"""

import functools
from typing import NamedTuple

from simulator.commands import Command
from viewer3d.inputs import Inputs, KeyEvent, Sticks
from viewer3d.roles.bindings import BINDINGS, ENGINES, Overrides, Role, Situation, meanings
from viewer3d.roles.keys import EFFECTS, Action
from viewer3d.roles.steering import Steering

_PACES = {"Shift": 6.0, "Ctrl": 0.15}
_PACED = ("walk.", "fly.", "look.", "circle.", "pan.")
"""Ids that steer for as long as their key is held. These alone also answer with a key of `_PACES` added."""


class Elsewhere(NamedTuple):
    """The key works a control that only another kind of engine has, or does a brakeman's work."""

    does: str
    is_brakemans: bool = False


class Keyboard:
    def __init__(self, overrides: Overrides) -> None:
        self._meanings = functools.cache(functools.partial(meanings, overrides))
        self._held: dict[str, str] = {}
        """By key, the id that it stood for when it went down, whatever Shift has done since. A modifier is its own."""
        self._tapped: set[str] = set()
        """Ids pressed since the last frame. They steer for one, even if they were let go within it."""

    def hear(self, event: KeyEvent, situation: Situation) -> Command | Action | Elsewhere | str | None:
        if not event.pressed:
            stroke = EFFECTS.get(self._held.pop(event.key, ""))
            return stroke.up if stroke else None
        id_ = self._id_of(event.chord, situation)
        self._held[event.key] = id_ or event.key
        if id_:
            self._tapped.add(id_)
            return EFFECTS[id_].down if id_ in EFFECTS else id_
        work = self._id_of(event.chord, situation._replace(role=Role.BRAKEMAN))
        if work.startswith("work.") and work != "work.points":  # Its Enter also closes cards.
            return Elsewhere(BINDINGS[work].does, is_brakemans=True)
        others = (self._id_of(event.chord, situation._replace(engine=engine)) for engine in ENGINES)
        return next((Elsewhere(BINDINGS[other].does) for other in others if other), None)

    def steering(self, inputs: Inputs, real_s: float, *, in_cab: bool) -> Steering:
        """In a cab the left button is for the controls, and elsewhere it too looks round."""
        drag = inputs.drag if in_cab or any(inputs.drag) else inputs.left_drag
        pace = next((pace for key, pace in _PACES.items() if key in self._held), 1.0)
        sticks = inputs.sticks or Sticks()
        held, self._tapped = self._tapped.union(self._held.values()), set()
        return Steering(real_s, held, pace, drag, inputs.scroll, sticks)

    def _id_of(self, chord: str, situation: Situation) -> str:
        """A modifier alone has an empty chord, and so has a key that was left blank in the settings."""
        known, unpaced = self._meanings(situation), "+".join(part for part in chord.split("+") if part not in _PACES)
        plain = unpaced and known.get(unpaced, "")
        return (chord and known.get(chord)) or (plain if plain.startswith(_PACED) else "")
