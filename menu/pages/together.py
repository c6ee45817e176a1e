"""The page for playing with others: host the chosen drive on one side, and join a host on the other."""

from imgui_bundle import imgui

from common.clock import hour_and_minute
from common.wording import counted
from menu import lists
from menu.children import Notice
from menu.choices import Choices
from menu.desk import Desk, Page
from menu.drawing import PALE, WELL, caption, fill, glass, width_of
from menu.hosting import Hosting
from menu.invitation import Invitation
from menu.pages.choosing import heading
from menu.rows import dotted
from menu.widgets import BUTTON_PT, button, button_width, buttons, one_of, paragraph, scrolling
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_REACH = {False: f"{icons.ICON_FA_DESKTOP}\nOnly this computer", True: f"{icons.ICON_FA_USERS}\nOther computers too"}
_HOST, _CHANGE = f"{icons.ICON_FA_BROADCAST_TOWER}  Host", "Choose another drive"
_COPY, _COPIED = f"{icons.ICON_FA_COPY}  Copy", f"{icons.ICON_FA_CHECK}  Copied"
_STOP, _PASTE, _JOIN = "Save and stop", f"{icons.ICON_FA_PASTE}  Paste", f"{icons.ICON_FA_PLAY}  Join"
_ABOUT_HOSTING = (
    "This computer runs the railway. You and your friends then join it, each to drive a train, work the signal box "
    "or watch the map. A timetable has trains for everybody."
)
_ABOUT_JOINING = "Paste the address that the host has sent you. You need the same route and trains as the host."


class TogetherPage:
    def __init__(self) -> None:
        self.invitation = Invitation()
        self.hosting: Hosting | None = None
        self._is_open = self._is_wanted = self._is_copied = self._has_offered = False
        self._title, self._field = "", 0

    @property
    def is_busy(self) -> bool:
        return self.invitation.is_looking or self._is_wanted or bool(self.hosting and not self.hosting.url)

    def __call__(self, desk: Desk, box: Box) -> None:
        self._update(desk)
        left, right = box.columns(2)
        glass(left)
        glass(right)
        self._join(desk, right.inset(18, 16))
        if self.hosting:
            self._hosted(desk, self.hosting, left.inset(18, 16))
        else:
            self._offer_to_host(desk, left.inset(18, 16))

    def close(self) -> None:
        if self.hosting:
            self.hosting.close()
        self.hosting = None

    def _update(self, desk: Desk) -> None:
        choices = desk.choices
        if self._is_wanted and choices.is_ready and not choices.is_reading:
            if choices.is_written():
                self._start_hosting(choices)
            self._is_wanted = not self.hosting and bool(choices.planning and choices.planning.is_busy)
        if hosting := self.hosting:
            if hosting.url and not self._has_offered:
                self._has_offered = True
                self._fill_in(hosting.url)
            if ending := hosting.ending():
                choices.came_back(ending)
                self._fill_in("" if self.invitation.text == hosting.url else self.invitation.text)
                self.close()
        had_list = bool(self.invitation.welcome)
        self.invitation.update()
        desk.wants_focus |= had_list != bool(self.invitation.welcome)

    def _fill_in(self, text: str) -> None:
        """A field that has the keyboard keeps its own text, so it is replaced by a new one."""
        self.invitation.change(text)
        self._field += 1

    def _start_hosting(self, choices: Choices) -> None:
        self._is_copied = self._has_offered = False
        try:
            self.hosting = Hosting(choices.start_arguments(), is_open=self._is_open)
        except OSError as error:
            choices.notice = Notice(f"The server could not be started: {error.strerror or error}.", is_trouble=True)

    def _offer_to_host(self, desk: Desk, box: Box) -> None:
        route = desk.choices.routes.chosen
        self._title = dotted(route.title, desk.choices.start_title) if route else ""
        actions, box = heading(box, "Host", self._title).cut_bottom(BUTTON_PT + 8)
        reach, box = box.cut_bottom(min(84, box.height / 2), 4)
        above, box = box.cut_bottom(24)
        with scrolling("about hosting", _above_picture(desk, box, 60)):
            paragraph(_ABOUT_HOSTING, PALE)
        caption(above, "Who can join")
        self._is_open = one_of("reach", reach, self._is_open, _REACH)
        action = buttons(actions, _HOST, _CHANGE, lead=True)
        self._is_wanted |= action == _HOST
        if action == _CHANGE:
            desk.go(Page.START)

    def _hosted(self, desk: Desk, hosting: Hosting, box: Box) -> None:
        state = "Saving…" if hosting.is_stopping else "Hosting" if hosting.url else "Starting…"
        actions, box = heading(box, state, self._title).cut_bottom(BUTTON_PT + 8)
        if hosting.url:
            above, box = box.cut_top(24, 2)
            well, box = box.cut_top(48 + 18 * (width_of(hosting.url) // (box.width - 40)))
            who = "Anyone who has this address can join" if hosting.is_open else "The address, for this computer only"
            caption(above, who)
            fill(well, WELL, 8)
            with scrolling("address", well.inset(12, 13)):
                paragraph(hosting.url, theme.ACCENT_BRIGHT)
            with scrolling("comings and goings", _above_picture(desk, box, 110)):
                waiting = "The clock starts when the first player is in. Take your own place under Join."
                paragraph("\n".join(reversed(list(hosting.said))) or waiting, PALE)
            copy, actions = actions.cut_left(button_width(_COPIED), 8)
            if button(_COPIED if self._is_copied else _COPY, copy, theme.ACCENT, name="copy"):
                imgui.set_clipboard_text(hosting.url)
                self._is_copied = True
        if buttons(actions, _STOP if hosting.url else "Cancel"):
            hosting.stop()

    def _join(self, desk: Desk, box: Box) -> None:
        invitation, welcome = self.invitation, self.invitation.welcome
        facts = "A railway on another computer"
        if welcome:
            facts = dotted(welcome.title, hour_and_minute(welcome.clock_s), counted(welcome.players, "player"))
        top, box = heading(box, "Join", facts).cut_top(BUTTON_PT - 4, 8)
        paste, field = top.cut_right(button_width(_PASTE), 8)
        imgui.set_cursor_screen_pos((field.x, field.y + 2))
        imgui.set_next_item_width(field.width)
        if not welcome:
            desk.take_focus(Page.TOGETHER)
        flags = imgui.InputTextFlags_.auto_select_all
        invitation.change(
            imgui.input_text_with_hint(f"##address {self._field}", "The host's address", invitation.text, flags)[1]
        )
        if button(_PASTE, paste):
            self._fill_in(" ".join(imgui.get_clipboard_text()[:1000].split()))
        if not invitation.welcome:
            with scrolling("about joining", box):
                words = invitation.trouble or ("Asking the host…" if invitation.is_looking else _ABOUT_JOINING)
                paragraph(words, theme.DANGER if invitation.trouble else PALE)
            return
        bottom, listed = box.cut_bottom(BUTTON_PT + 8, 8)
        join, search = bottom.cut_right(button_width("Starting…") + 30)
        is_entered = lists.search_box(desk, Page.TOGETHER, search.inset(0, 4), invitation.places, "Search the trains")
        is_entered |= lists.rows(desk, listed, invitation.places, "")
        if button(_JOIN if desk.wanted is None else "Starting…", join, theme.ACCENT, name="join") or is_entered:
            desk.wanted = invitation.drive_arguments() or None


def _above_picture(desk: Desk, box: Box, words_pt: float) -> Box:
    """The route's picture takes what the words leave, if that is enough."""
    words, frame = box.cut_top(words_pt)
    if not desk.previews.picture or frame.height < 100 or not desk.is_wide:
        return box
    desk.gallery.cover(frame, desk.previews.picture.sharp, 8)
    return words
