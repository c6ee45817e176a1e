"""The card that lists every key, and binds an action to the next key that is pressed."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from imgui_bundle import imgui

from menu import lists
from menu.choices import Choices
from menu.desk import Desk, Page
from menu.drawing import fill, line, width_of
from menu.picker import Picker
from menu.rows import Listing, Row
from menu.widgets import BUTTON_PT, buttons
from viewer3d.roles.bindings import BINDINGS, GROUPS, chords_by_id, conflicts, shown
from viewer3d.ui import theme
from viewer3d.ui.box import Box

_FIRST = "Driving"


class _Bound(NamedTuple):
    keys: str
    clashes: bool


class KeysCard:
    def __init__(self, choices: Choices, caps: Callable[[], Mapping[str, str]]) -> None:
        self.picker: Picker[_Bound] = Picker("")
        self.is_listening = False
        self._choices, self._caps = choices, caps
        self._listed: object = None

    def hear(self, chord: str) -> None:
        """While it `is_listening`. Escape keeps the old key."""
        self.is_listening = False
        if chord != "Esc":
            self._bind((chord,))

    def draw(self, desk: Desk, box: Box) -> None:
        picker, keys = self.picker, self._choices.settings.keys
        if keys is not self._listed:
            self._listed = keys
            picker.fill(_listing(keys, self._caps()))
        actions, box = box.cut_bottom(BUTTON_PT, 8)
        is_entered = lists.searchable(desk, Page.SETTINGS, box, picker, "Search keys", "", _with_key)
        if self.is_listening and picker.chosen:
            fill(actions, theme.ACCENT, 8)
            asking = f"Press the key for {picker.chosen.title}, or Escape"
            line(actions.inset(8, 0), asking, theme.BACKGROUND, bold=True, align=0.5)
            self.is_listening = not imgui.is_mouse_clicked(0)
            return
        action = buttons(actions, "Change", "No key", "Reset", "Reset all", lead=True)
        desk.wants_focus |= is_entered or bool(action)
        self.is_listening = picker.chosen is not None and (is_entered or action == "Change")
        if action in ("No key", "Reset"):
            self._bind(() if action == "No key" else BINDINGS[picker.key].chords)
        elif action == "Reset all":
            self._choices.change(keys={})

    def _bind(self, chords: tuple[str, ...]) -> None:
        keys = self._choices.settings.keys | {self.picker.key: chords}
        if chords == BINDINGS[self.picker.key].chords:
            del keys[self.picker.key]
        self._choices.change(keys=keys)


def _listing(keys: Mapping[str, tuple[str, ...]], caps: Mapping[str, str]) -> Listing[_Bound]:
    chords, clashes, rows = chords_by_id(keys), conflicts(keys), []
    for group in sorted(GROUPS, key=lambda group: group.name != _FIRST):
        for binding in group.bindings:
            others = ", ".join(BINDINGS[other].does for other in clashes.get(binding.id, ()))
            subtitle = f"Clashes with {others}" if others else group.name + ", changed" * (binding.id in keys)
            caps_text = "  or  ".join(shown(chord, caps) for chord in chords[binding.id]) or "No key"
            rows.append(
                Row(
                    binding.id, binding.does, subtitle, _Bound(caps_text, bool(others)), "", f"{group.name} {caps_text}"
                )
            )
    return Listing(rows)


def _with_key(row: Row[_Bound], box: Box) -> Box:
    cap, rest = box.inset(0, 11).cut_right(10, 0)[1].cut_right(max(width_of(row.item.keys, bold=True) + 20, 34), 0)
    fill(cap, theme.DANGER if row.item.clashes else theme.HOVERED, 6)
    line(cap, row.item.keys, theme.BACKGROUND if row.item.clashes else theme.TEXT, bold=True, align=0.5)
    return box._replace(width=rest.width)
