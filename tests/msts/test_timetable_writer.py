"""A written timetable reads back as it was meant, whatever its names hold."""

import pytest

from msts.timetable import read_timetable
from msts.timetable_writer import Column, as_train_name, timetable_bytes


def written(tmp_path, *columns):
    (file := tmp_path / "a.timetable-or").write_bytes(timetable_bytes("Weekday", columns))
    return file


def test_it_has_the_form_that_open_rails_reads(tmp_path):
    calls = [("Zamość", 28_800, 28_800), ("Birch", 29_400, 29_460)]
    file = written(tmp_path, Column("1A", "down", "a+b", 28_740, calls, "2B"), Column("2B", "up", "unit", 30_000, []))
    assert file.read_bytes().decode("utf-16").split("\r\n")[:8] == [
        ";#comment;1A;2B",
        "#comment;Weekday;;",
        "#path;;down;up",
        "#consist;;<a+b>;unit",
        "#start;;07:59;08:20",
        "Zamość;;08:00;",
        "Birch;;08:10-08:11;",
        "#dispose;;$forms=2B;",
    ]


@pytest.mark.parametrize("name", ["=SUM(A1)", "@home", "-2+3", "A;B\nC", "#path", 'Hill $static "top"', "a/b:c", ";"])
def test_a_name_stays_text(tmp_path, log, name):
    train = as_train_name(name)
    first = Column("1A", "down", "=unit", 0, [(name, 60, 60)], train, name)
    file = written(tmp_path, first, Column(train, "up", "unit", 120, [(name, 180, 180)]))
    cells = [cell for row in file.read_bytes().decode("utf-16").splitlines() for cell in row.split(";")]
    assert len(cells) == 8 * 4 and not any(cell.startswith(("=", "+", "-", "@", '"')) for cell in cells)
    one, other = read_timetable(file).trains
    assert one.consists == (("=unit", False),) and one.command("#dispose", "forms").value == other.name
    assert [(call.arrival_s, call.commands) for call in (*one.calls, *other.calls)] == [(60, ()), (180, ())]
    assert not log.lines()
