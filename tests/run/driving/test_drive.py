"""`footplate-run drive` from outside: its files, its exit status, its window, and the real routes."""

import json
import os
import subprocess
import sys

import numpy as np
import psutil
import pytest
from PIL import Image
from pytest import approx
from typer.testing import CliRunner

from common.folders import warnings_file
from run.main import app
from tests.display import PROJECT, private_display, wait_for

SMALL = ("--size=320x180", "--preset=low", "--fps=20")
BREAK = """
import importlib, sys
module, owner, method = sys.argv.pop(1).rsplit(".", 2)
def fail(*_, **__):
    raise ZeroDivisionError("a planted fault")
setattr(getattr(importlib.import_module(module), owner), method, fail)
from run.main import main
main()
"""


def drive(*arguments, start=("-m", "run"), **options):
    command = [sys.executable, *start, "drive", "--offscreen", *SMALL, *map(str, arguments)]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=300, check=False, **options)


def driven(folder, *arguments, **options):
    """The report, and the last picture."""
    ran = drive(*arguments, f"--report={folder / 'r.json'}", f"--screenshot={folder / 's.png'}", **options)
    assert ran.returncode == 0, ran.stderr
    return json.loads((folder / "r.json").read_text()), np.asarray(Image.open(folder / "s.png")).astype(int)


def assert_daylight_scene(picture):
    sky, ground = picture[:30].reshape(-1, 3), picture[120:].reshape(-1, 3)
    assert (sky[:, 2] > 180).mean() > 0.3
    assert (ground[:, 2] > ground[:, 1] + 15).mean() < 0.1, "the sky shows through the ground"
    assert (picture.max(axis=2) < 10).mean() < 0.02, "something is black"
    assert ground.std(axis=0).min() > 5


def on_one_cpu():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def test_the_demo_drives_even_on_one_cpu_and_leaves_a_report_a_picture_a_log_and_a_trace(tmp_path, demo_content):
    confined = {"preexec_fn": on_one_cpu} if sys.platform == "linux" else {}
    files = f"--trace={tmp_path / 't.json'}", f"--log={tmp_path / 'l.csv'}"
    report, picture = driven(
        tmp_path,
        "--autopilot",
        "--time=10:00",
        "--seconds=60",
        "--time-speed=40",
        "--no-hud",
        "--role=2",
        *files,
        **confined,
    )
    assert report["warnings"] == []
    assert report["clock_s"] == approx(10 * 3600 + 60, abs=0.03)
    assert report["player"]["distance_m"] > 100
    assert report["frames"]["triangles"] > 5000
    assert report["peak_memory_mb"] > 100
    assert_daylight_scene(picture)
    assert len((tmp_path / "l.csv").read_text().splitlines()) == 62
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    threads = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    spans = {(threads[event["tid"]].partition("_")[0], event["name"]) for event in events if event["ph"] == "X"}
    assert {("MainThread", "draw"), ("loader", "load"), ("worker", "load_ground")} <= spans
    assert {"update", "load_prep"} <= {name for _, name in spans}
    assert not confined or ("MainThread", "update") in spans, "one CPU needs no updater thread"


@pytest.mark.parametrize(
    ("route", "start"),
    [
        ("stjlc", ("--path=path51", "--consist=Coal 50")),
        ("Roztocze", ("--activity=test Rejowiec - Zamosc",)),
        ("lalek TD", ("--consist=Velaro Single",)),
    ],
)
def test_each_real_route_drives_and_is_drawn(tmp_path, real_content, route, start):
    running = "--autopilot", "--seconds=100", "--time-speed=100", "--no-hud", "--role=2"
    report, picture = driven(tmp_path, real_content / "ROUTES" / route, *start, *running)
    assert report["player"]["distance_m"] > 100
    assert not [line for line in report["warnings"] if "could not be loaded" in line]
    assert_daylight_scene(picture)


@pytest.mark.parametrize(
    "method",
    [
        "viewer3d.gpu.renderer.Renderer.draw",
        "viewer3d.streaming.Streaming.follow",
        "viewer3d.streaming.Streaming.fill",
    ],
)
def test_a_fatal_error_on_any_thread_gives_a_message_the_warnings_file_and_status_1(method, demo_content):
    ran = drive("--seconds=100", start=("-c", BREAK, method))  # Returns only when no process holds its output open.
    assert ran.returncode == 1
    assert "a planted fault" in ran.stderr
    assert "Traceback" not in ran.stderr
    assert "a planted fault" in warnings_file().read_text(encoding="utf-8")


@pytest.mark.parametrize("option", ["--size=big", "--camera=1,2,3", "--seconds=nan", "--role=0"])
def test_wrong_usage_gives_status_2(option):
    result = CliRunner().invoke(app, ["drive", "--offscreen", option])
    assert (result.exit_code, option.partition("=")[0] in result.stderr) == (2, True)


def test_a_wrong_name_that_is_met_while_loading_gives_status_2_too(demo_content):
    ran = drive("--view=map", "--path=nowhere")
    assert (ran.returncode, 'no path called "nowhere"' in ran.stderr) == (2, True)


def test_with_a_window_the_updaters_fatal_error_waits_in_a_message_box_with_the_workers_gone(demo_content):
    with private_display() as display:
        command = [sys.executable, "-c", BREAK, "viewer3d.viewer.Viewer.prepare_frame", "drive", *SMALL]
        game = display.start(command, env={"FOOTPLATE_NO_DIALOGS": ""})
        box = display.find_window("could not continue", game)
        assert not any("spawn_main" in " ".join(child.cmdline()) for child in psutil.Process(game.pid).children())
        wait_for(lambda: display.keys(box, "Return") or game.poll() is not None, "the box to close")
        assert game.returncode == 1
    assert "ZeroDivisionError" in (text := warnings_file().read_text(encoding="utf-8")) and "prepare_frame" in text


def test_a_minimised_window_draws_nothing_while_the_train_runs_on_and_the_overlay_shows(tmp_path, demo_content):
    trace, log = tmp_path / "t.json", tmp_path / "l.csv"
    with private_display() as display:
        options = "--size=640x360", "--no-hud", f"--trace={trace}", f"--log={log}", "--time-speed=30", "--autopilot"
        game = display.start(
            [sys.executable, "-m", "run", "drive", "--preset=low", "--fps=20", "--activity=1_morning", *options]
        )
        window = display.find_window("^Footplate", game)

        def corner():
            return np.asarray(display.screenshot())[14:40, 14:100].mean()

        wait_for(lambda: corner() > 80, "the scenery")
        display.keys(window, "F3")
        wait_for(lambda: corner() < 80, "the threads overlay")
        display.xdotool("windowunmap", window)
        size = log.stat().st_size
        wait_for(lambda: log.stat().st_size > size + 10_000, "the log to grow")
        display.xdotool("windowmap", window)
        display.keys(display.find_window("^Footplate", game), "ctrl+q")
        assert game.wait(60) == 0
    names = [event["name"] for event in json.loads(trace.read_text())["traceEvents"]]
    assert names.count("render") > names.count("draw") + 5


def test_workers_end_when_the_game_is_killed(demo_content):
    with psutil.Popen(
        [sys.executable, "-m", "run", "drive", "--offscreen", "--seconds=100", *SMALL], cwd=PROJECT
    ) as game:
        children = wait_for(lambda: len(game.children()) > 1 and game.children(), "the workers")
        game.kill()
    wait_for(lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children), "them to end")
