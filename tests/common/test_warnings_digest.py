"""The summary at the top of a long warnings file."""

from common.folders import warnings_file
from common.warnings_log import warn, warn_missing
from run.ending import write_warnings


def written():
    write_warnings()
    return warnings_file().read_text(encoding="utf-8").splitlines()


def test_a_long_file_opens_with_a_line_for_each_kind_and_still_lists_every_fault(log):
    warn("route/a.act", "track item 5 is not a platform; leaving out this stop", 52)
    for name in ("TRAINSET/EP07/a.eng", "TRAINSET\\Eaos\\b.WAG", "TRAINSET/Eaos/c.wag"):
        warn_missing(name, f"using the demo's {name[-5]}", used_by="a.con")
    for number in range(100):
        warn_missing(f"t{number}.s", "left out", used_by="a.w", count=3)
    lines = written()
    assert lines[:6] == [
        "In short:",
        "  100 shapes missing; left out: t0.s, t1.s, t2.s, t3.s, t4.s, t5.s, t6.s, t7.s and 92 more",
        "  3 vehicles missing; using stand-ins for those of EP07, Eaos",
        "  1 other fault in a.act",
        "",
        "In full:",
    ]
    assert lines[6:] == log.lines()


def test_a_short_file_is_only_its_lines(log):
    warn_missing("barn.s", "left out", used_by="a.w", line=7)
    assert written() == ["a.w:7: barn.s is missing; left out"]
