"""How the menu reports a run and ends its children. A line of Python plays the game."""

import sys
import time

import psutil
import pytest

from menu.children import Children


def drive(script, wait=lambda: time.sleep(0.01)):
    prelude = "import json, os, sys, time; report = sys.argv[-1].partition('=')[2]\n"
    children = Children([sys.executable, "-c", prelude + script])
    try:
        return children.drive(["route"], wait, lambda distance_m: f"{distance_m:.0f} m")
    finally:
        children.close()


def test_a_run_is_summed_up_with_its_warnings():
    report = {"player": {"distance_m": 1200, "cars": 3}, "activity": {"outcome": "success"}, "warnings": ["a", "b"]}
    notice = drive(f"with open(report, 'w') as file: json.dump({report}, file)")
    assert notice.text == f"Activity completed. You drove 1200 m. 2 warnings in {notice.file}"
    assert (notice.file.name, notice.is_trouble) == ("Footplate warnings.txt", False)


@pytest.mark.parametrize(
    ("script", "words", "is_trouble"),
    [
        ("sys.exit('Zamość has no track.')", "The game stopped. Zamość has no track.", True),
        ("os._exit(77)", "ended unexpectedly, with status 77", True),
        ("pass", "closed before the run began", False),
    ],
)
def test_a_run_with_no_report_is_explained(script, words, is_trouble):
    notice = drive(script)
    assert words in notice.text
    assert notice.is_trouble == is_trouble


def test_the_game_ends_with_an_interrupted_menu():
    def interrupt():
        raise KeyboardInterrupt

    before = psutil.Process().children()
    with pytest.raises(KeyboardInterrupt):
        drive("time.sleep(600)", interrupt)
    assert set(psutil.Process().children()) <= set(before)


def test_kernels_are_compiled_at_low_priority_and_not_after_the_menu_closes():
    before = set(psutil.Process().children())
    children = Children([sys.executable, "-c", "import time; time.sleep(600)"])
    children.prepare()
    (child,) = set(psutil.Process().children()) - before
    priority = child.nice()
    children.close()
    assert priority >= getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
    assert not child.is_running()


def test_the_result_is_shown_with_its_marks_and_tip():
    marks = [{"subject": "Speed", "score": 71, "text": "fast"}, {"subject": "Fuel", "score": None, "text": "9 litres"}]
    report = {"activity": {"outcome": "failure", "marks": marks, "remarks": ["Too slow."], "tip": "Brake."}}
    notice = drive(f"with open(report, 'w') as file: json.dump({report}, file)")
    assert notice.text == "Activity failed. Too slow.\nSpeed 71  ·  Fuel 9 litres\nBrake."
