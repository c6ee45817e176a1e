"""The card that tells how the last drive went: its outcome, its marks, one tip, and the next job."""

import contextlib
import os

from common.atomic import write_whole
from common.folders import warnings_file
from common.results import PLAN_SUBJECTS, Mark, Outcome
from common.wording import counted
from menu.children import Report, show_file
from menu.desk import Desk, Page
from menu.drawing import PALE, glass, line, meter
from menu.rows import dotted
from menu.widgets import BUTTON_PT, button, buttons, next_box, paragraph, scrolling
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_OUTCOMES = {
    Outcome.SUCCESS: (f"{icons.ICON_FA_FLAG_CHECKERED}  Job done", theme.GOOD),
    Outcome.FAILURE: (f"{icons.ICON_FA_EXCLAMATION_TRIANGLE}  Job failed", theme.DANGER),
    Outcome.RUNNING: ("Your last drive", theme.TEXT),
}
_GOOD_SCORE, _POOR_SCORE = 80, 50


def draw_result(desk: Desk, box: Box, report: Report) -> None:
    choices, result = desk.choices, report.activity
    lines = len(result.remarks) + 1.3 * bool(result.tip)
    box = box.cut_bottom(min(box.height, 180 + 52 * len(result.marks) + 46 * lines))[0]
    glass(box)
    title, box = box.inset(20, 14).cut_top(36, 0)
    close, title = title.cut_right(32)
    line(title, *_OUTCOMES[result.outcome], 30, bold=True)
    facts, box = box.cut_top(22, 8)
    line(facts, dotted(choices.journey_text(report.player.distance_m), result.title), theme.DIM)
    actions, box = box.cut_bottom(BUTTON_PT, 8)
    with scrolling("result", box):
        for remark in result.remarks:
            paragraph(remark, PALE)
        if result.tip:
            paragraph(f"{icons.ICON_FA_LIGHTBULB}  {result.tip}", theme.ACCENT_BRIGHT)
        next_box(0)
        for mark in sorted(result.marks, key=lambda mark: mark.subject not in PLAN_SUBJECTS):
            _mark(next_box(44).cut_right(6, 0)[1], mark)
    _actions(desk, actions, report)
    if button(icons.ICON_FA_TIMES, close.inset(0, 2), theme.CLEAR):
        choices.report = None
        desk.go(Page.HOME)


def _mark(box: Box, mark: Mark) -> None:
    top, box = box.cut_top(20, 0)
    line(top, mark.subject, bold=True)
    line(box.cut_top(18)[0], mark.text, theme.DIM, theme.SMALL_PT)
    if mark.score is not None:
        colour = (
            theme.GOOD if mark.score >= _GOOD_SCORE else theme.CAUTION if mark.score >= _POOR_SCORE else theme.DANGER
        )
        line(top, str(mark.score), colour, 19, bold=True, align=1)
        meter(Box(top.x + 104, top.y + 7, top.width - 148, 6), mark.score / 100, colour)


def _actions(desk: Desk, box: Box, report: Report) -> None:
    job = None if desk.choices.is_next_job else desk.choices.next_job
    onward = f"Next: {job.title}"[:36] if job else "Choose another drive"
    action = buttons(box, onward, *([counted(len(report.warnings), "warning")] if report.warnings else []))
    if action == onward and job:
        desk.choices.take_next_job()
        desk.go(Page.HOME)
    elif action == onward:
        desk.go(Page.START)
    elif action:
        _show_warnings(report)


def _show_warnings(report: Report) -> None:
    """A later run with nothing to report, such as beginning a career, has perhaps removed the file."""
    with contextlib.suppress(OSError):
        if not (file := warnings_file()).exists():
            write_whole(file, os.linesep.join(report.warnings).encode(errors="backslashreplace"))
        show_file(file)
