"""One place that shows a flat viewer, on the updater: it turns input into `Hands`, and into ids for the host."""

from collections.abc import Callable, Mapping

from simulator.snapshot import Snapshot
from viewer3d.flat import surround
from viewer3d.flat.seam import FlatViewer, Hands, Picture
from viewer3d.flat.surround import Setting
from viewer3d.inputs import Clicks, Inputs, KeyEvent
from viewer3d.ui.box import Point

_PAD = {
    "Pad up": "flat.up", "Pad down": "flat.down", "Pad left": "flat.left", "Pad right": "flat.right",
    "Pad A": "flat.enter", "Pad B": "pause", "Pad X": "flat.fit", "Pad Y": "flat.switch",
}  # fmt: skip
_WHILE_TYPING = ("flat.up", "flat.down", "flat.enter", "pause")
_VIEWERS = ("flat.", "map.", "tower.")
"""How the ids begin that are for the viewer itself."""
_HOSTS = ("flat.switch", "view.", "help", "pause")


class Pane:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.view, self.shows_help = setting, "", False
        """The view is empty while it is closed."""
        self.whole = surround.whole_box(Inputs().size_pt, setting)
        self.pointer: Point | None = None
        self._hands = Hands(self.whole)
        self._held: dict[str, str] = {}
        self._clicks, self._was_down, self._is_dragging = Clicks(), False, False

    @property
    def hovered(self) -> str:
        """The id of the button or tab under the pointer."""
        boxes = surround.buttons(self.whole, self.setting)
        return next((id_ for id_, box in boxes.items() if box.holds(self.pointer)), "")

    def show(self, view: str) -> None:
        self.view, self.shows_help, self._held = view, False, {}
        self._hands = Hands(surround.viewer_box(self.whole))

    def fit(self, size_pt: Point) -> None:
        self.whole = surround.whole_box(size_pt, self.setting)
        self._hands = self._hands._replace(box=surround.viewer_box(self.whole))

    def hear_mouse(self, inputs: Inputs) -> str:
        """Returns the id of a button that has been clicked."""
        width, height = inputs.size_pt
        self.fit(inputs.size_pt)
        self.pointer = at = inputs.pointer and (inputs.pointer.at[0] * width, inputs.pointer.at[1] * height)
        box, is_down = self._hands.box, bool(inputs.pointer and inputs.pointer.is_down)
        inside = at if box.holds(at) and not self.shows_help else None
        if not self._was_down:
            self._is_dragging = inside is not None
        self._was_down, is_click = is_down, bool(self._clicks.hear(inputs.pointer))
        right, up = (a + b for a, b in zip(inputs.drag, inputs.left_drag, strict=True))
        self._hands = Hands(
            box,
            inside,
            inside if is_click else None,
            inside if inputs.is_right_click else None,
            (right * height, -up * height) if self._is_dragging else (0.0, 0.0),
            inputs.scroll if inside else 0.0,
            typed=inputs.typed,
        )
        return ("help" if self.shows_help else self.hovered) if is_click else ""

    def hear_key(
        self, event: KeyEvent, ids: Mapping[str, str], viewer: FlatViewer, obey: Callable[[str], None]
    ) -> bool:
        """True if it has taken the key. Every release is left for the game too, lest a handle run on."""
        if not event.pressed:
            self._held.pop(event.key, "")
            return False
        id_ = _PAD.get(event.chord) or ids.get(event.chord, "")
        is_typing = viewer.is_typing or "flat.search" in self._hands.keys
        if is_typing and id_ not in _WHILE_TYPING and not _types_nothing(event):
            return True
        if id_.startswith(_HOSTS):
            obey(id_)
        elif id_.startswith(_VIEWERS):
            self._held[event.key] = id_
            self._hands = self._hands._replace(keys=(*self._hands.keys, id_))
        return id_.startswith(_HOSTS + _VIEWERS)

    def picture(self, viewer: FlatViewer, snapshot: Snapshot, real_s: float) -> Picture:
        hands, self._hands = self._hands, Hands(self._hands.box)
        held = frozenset(() if viewer.is_typing else (*hands.keys, *self._held.values()))
        typed = hands.typed if viewer.is_typing or "flat.search" in hands.keys else ""
        return viewer.step(hands._replace(held=held, typed=typed), snapshot, real_s)


def _types_nothing(event: KeyEvent) -> bool:
    """A function key, or a letter with Ctrl alone: with Alt too it is AltGr, which types accents."""
    return event.key[1:].isdigit() or event.chord == f"Ctrl+{event.key}"
