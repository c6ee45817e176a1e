"""Settings survive hand edits, damage and other versions."""

import json

import pytest

from common.conditions import Season
from common.settings import Choice, Preset, Settings, Units, change_settings, load_settings


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    return tmp_path / "settings.json"


def test_a_first_start_has_defaults_and_writes_nothing(file, log):
    assert load_settings() == Settings()
    assert not file.exists()
    assert log.lines() == []


def test_changes_are_kept_with_a_version(file):
    last = Choice(route="D:\\Trasy\\Zamość", consist="Coal 50.con", start_minute=75, season=Season.WINTER)
    change_settings(preset=Preset.LOW, last=last)
    change_settings(window_size=(1920, 1080))
    assert load_settings() == Settings(preset=Preset.LOW, window_size=(1920, 1080), last=last)
    assert json.loads(file.read_bytes())["version"] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_typed_in_notepad_reads_like_a_clean_one(file, log, encoding):
    typed = '{\r\n"Units": " Metric", "fullscreen": "true",\r\n"content_folders": "Zamość"}\r\n\r\n'
    file.write_bytes(typed.encode(encoding))
    settings = load_settings()
    assert (settings.units, settings.fullscreen) == (Units.METRIC, True)
    assert settings.content_roots == (file.parent / "Zamość",)
    assert log.lines() == []


def test_a_backslash_that_json_takes_for_an_escape_is_a_backslash(file):
    file.write_text(r'{"content_folders": ["games\trains", null, ""]}')
    assert load_settings().content_roots == (file.parent / r"games\trains",)


def test_a_folder_named_in_a_foreign_encoding_is_kept(file):
    change_settings(content_folders=("Zamo\udcb6\udce6",))
    assert load_settings().content_folders == ("Zamo\udcb6\udce6",)


def test_a_bad_value_costs_only_itself(file, log):
    file.write_text('{"preset": "ultra", "units": "metric", "window_size": [0, 0], "last": {"season": 9, "path": "a"}}')
    assert load_settings() == Settings(units=Units.METRIC, last=Choice(path="a"))
    assert [line.split('"')[1] for line in log.lines()] == ["preset", "window_size", "season"]


def test_what_a_newer_version_wrote_is_kept(file):
    file.write_text('{"version": 7, "preset": "ultra", "gamepad": [1], "last": {"livery": "Ann", "path": "a"}}')
    change_settings(units=Units.IMPERIAL, last=Choice(path="b"))
    stored = json.loads(file.read_bytes())
    assert (stored["version"], stored["preset"], stored["gamepad"]) == (7, "ultra", [1])
    assert (stored["last"]["livery"], stored["last"]["path"], stored["units"]) == ("Ann", "b", "imperial")


@pytest.mark.parametrize(
    "damaged",
    [
        b'{"content_folders": ["D:\\MSTS"]}',
        b'{"units": "met',
        b"[]",
        b"\x00\xff\x13",
        b"[" * 50_000,
        b" " * 10**6 + b"1",
    ],
    ids=["backslash", "cut", "list", "binary", "deep", "huge"],
)
def test_a_damaged_file_is_reported_and_set_aside_not_overwritten(file, log, damaged):
    for _ in range(2):
        file.write_bytes(damaged)
        assert load_settings() == Settings()
        change_settings(fullscreen=True)
    assert load_settings().fullscreen
    assert [each.read_bytes() for each in file.parent.glob("settings.damaged-*.json")] == [damaged] * 2
    assert "cannot be read" in log.lines()[0]


def test_a_full_disk_leaves_the_old_file_whole(file, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    change_settings(preset=Preset.HIGH)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        change_settings(preset=Preset.LOW)
    assert load_settings().preset == Preset.HIGH
    assert list(file.parent.iterdir()) == [file]
