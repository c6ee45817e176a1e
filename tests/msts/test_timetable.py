"""Open Rails timetables, as people type them and as spreadsheets save them."""

import csv
import io

import pytest

from common.errors import ContentError
from msts.sheet import MAX_CELLS, Cell
from msts.timetable import read_timetable
from msts.timetable_cells import Row
from tests.msts.damage import damage_bytes, survivors

TABLE = """\
;#comment;1A01;;2B02
#comment;Weekday;;;
#path;;down_main;;up_main
#consist;;loco + <a+b> $reverse;;unit
#start;;07:58;;08:05$Create=07:50
#speedkph;;$max=72;;
Alder $hold;$stoptime=45;08:00;;08:29
Żółw;;08:10-08:12;$wait=2B02 /maxdelay=5;P08:11
#briefing;;Mind the 4" gap,<br>please;;
#dispose;;$Static;;
"""
ROWS = [line.split(";") for line in TABLE.splitlines()]


def read(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "day.timetable-or").write_bytes(text.encode(encoding))
    return read_timetable(file)


def spreadsheet(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def meaning(timetable):
    return timetable.name, [
        (
            train.name,
            train.path.text,
            train.consists,
            train.start_s,
            train.briefing,
            [(call.station, call.arrival_s, call.departure_s, call.stops) for call in train.calls],
        )
        for train in timetable.trains
    ]


EXPECTED = (
    "Weekday",
    [
        (
            "1A01",
            "down_main",
            (("loco", False), ("a+b", True)),
            28_680,
            'Mind the 4" gap,\nplease',
            [("Alder", 28_800, 28_800, True), ("Żółw", 29_400, 29_520, True)],
        ),
        (
            "2B02",
            "up_main",
            (("unit", False),),
            29_100,
            "",
            [("Alder", 30_540, 30_540, True), ("Żółw", 29_460, 29_460, False)],
        ),
    ],
)
FORMS = {
    "typed": (TABLE, "utf-8"),
    "unicode text": ("\ufeff" + spreadsheet(delimiter="\t"), "utf-16-le"),
    "commas and a mark": (spreadsheet(), "utf-8-sig"),
    "every cell quoted": (spreadsheet(delimiter=";", quoting=csv.QUOTE_ALL), "utf-8"),
    "old line ends": (TABLE.replace("\n", "\r"), "utf-8"),
    "a title and empty rows": (
        "sep=;\nSummer 2024;;;;\n;;;;\n" + TABLE.replace("\n#start", "\n;;;;\n\n#start"),
        "utf-8",
    ),
    "a margin": (spreadsheet([["", *row, "", ""] for row in ROWS], delimiter=";"), "utf-8"),
    "spaces and capitals": (TABLE.replace(";", " ; ").replace("#path", "#PATH"), "utf-8"),
    "times reformatted": (
        TABLE.replace("07:58", "7:58:00 AM").replace("08:10-08:12", "8:10 \N{EN DASH} 8:12"),
        "utf-8",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_reads_alike(tmp_path, log, form):
    assert meaning(read(tmp_path, *FORMS[form])) == EXPECTED
    assert log.lines() == []


def test_commands_come_from_the_station_the_cell_and_the_next_column(tmp_path):
    first, second = read(tmp_path, TABLE).trains
    assert [(each.name, each.value) for each in first.calls[0].commands] == [("hold", ""), ("stoptime", "45")]
    (wait,) = first.calls[1].commands
    assert (wait.value, wait.number(0, "maxdelay"), wait.cell.name) == ("2B02", 5, "D8")
    assert first.command(Row.DISPOSE, "static")
    assert second.command(Row.START, "create").value == "07:50"
    assert first.max_speed_mps == pytest.approx(20)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("$Static", "$stable /out_path=x", "cell C10: $stable is not supported"),
        ("/maxdelay=5", "/owndelay=5", "cell D8: /owndelay of $wait is not supported"),
        ("08:29", "0.353472", 'cell E7: "0.353472" is not a time'),
        ("up_main", "", "cell E1: 2B02 has no #path"),
        ("#briefing", "#breifing", "cell A9: #breifing rows are not supported"),
        ("$max=72", "$max=fast", 'cell C6: $max needs a number, not "fast"'),
    ],
)
def test_a_fault_names_its_cell_and_costs_only_itself(tmp_path, log, old, new, said):
    assert read(tmp_path, TABLE.replace(old, new)).trains[0].start_s == 28_680
    (warning,) = log.lines()
    assert said in warning


def test_afternoon_times_and_those_past_midnight(tmp_path):
    trains = read(
        tmp_path, TABLE.replace("07:58", "12:05 am").replace("08:05$", "1:30 PM $").replace("08:00", "24:10")
    ).trains
    assert (trains[0].start_s, trains[1].start_s, trains[0].calls[0].arrival_s) == (300, 48_600, 87_000)


def test_columns_are_lettered_as_in_a_spreadsheet():
    assert [Cell("", 3, column).name for column in (1, 26, 27, 702, 703)] == ["A3", "Z3", "AA3", "ZZ3", "AAA3"]


def test_a_windows_code_page_is_pointed_out(tmp_path, log):
    read(tmp_path, TABLE, "cp1250")
    assert "day.timetable-or:8: some letters cannot be read" in log.lines()[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no #path row"),
        ("PK\x03\x04", "save it as CSV"),
        (TABLE.partition("\n")[2], "a row of train names"),
        (TABLE + "x;" * MAX_CELLS, "limit of 500,000 cells"),
    ],
    ids=["empty", "workbook", "no names", "huge"],
)
def test_what_is_no_timetable_is_refused_with_the_cause(tmp_path, text, said):
    with pytest.raises(ContentError, match=said):
        read(tmp_path, text)


def test_a_list_joins_timetables_and_survives_a_missing_one(tmp_path, log):
    read(tmp_path, TABLE)
    (file := tmp_path / "all.timetablelist-or").write_text("#Whole week\nDAY.timetable-or\nnight.timetable-or\n")
    timetable = read_timetable(file)
    assert (timetable.name, len(timetable.trains)) == ("Whole week", 2)
    assert ":3: night.timetable-or is missing" in log.lines()[0]


def test_damage_gives_trains_or_a_content_error(tmp_path):
    (file := tmp_path / "day.timetable-or").write_text(TABLE, encoding="utf-8")
    assert all(each.trains for each in survivors(file, read_timetable, damage_bytes, rounds=300))


def test_a_real_timetable(real_content):
    timetable = read_timetable(real_content / "ROUTES/Roztocze/ACTIVITIES/Openrails/Roztocze 2024.timetable-or")
    assert [(train.name, train.start_s, len(train.calls)) for train in timetable.trains] == [
        ("R 22443", 37_620, 21),
        ("R 22404", 28_200, 15),
    ]
