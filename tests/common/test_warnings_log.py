"""Which warnings are one problem, and which an unusable file makes moot."""

from common.errors import ContentError
from common.warnings_log import collecting, report, warn, warn_missing, warn_salvaged, warn_unusable


def test_a_file_that_is_given_up_is_not_also_said_to_be_mended(log):
    with collecting() as of_a_worker:
        for file in ("a.s", "b.s"):
            warn_salvaged(file, "a block is cut short; using what there is")
            warn_salvaged(file, "a matrix is unusable; leaving it")
        warn("a.s", "a bracket has no partner; ignoring it", 3)
    report(of_a_worker.problems())
    warn_unusable(ContentError("a.s", "it has no levels of detail"), "left out")
    assert log.lines() == [
        "b.s: a block is cut short; using what there is",
        "b.s: a matrix is unusable; leaving it",
        "a.s:3: a bracket has no partner; ignoring it",
        "a.s: it has no levels of detail; left out",
    ]


def test_a_missing_file_is_one_problem_but_each_file_that_fails_for_want_of_it_is_another(log):
    for name, file in (("Cab.cvf", "a.eng"), ("cab.CVF", "b.eng")):
        warn_missing(name, "left out", used_by=file)
        warn_unusable(ContentError(file, "its cab is missing", lacks=name), "using the demo's")
    assert [(each.file, each.lacks, each.count) for each in log.problems()] == [
        ("a.eng", "cab.cvf", 2),
        ("a.eng", "cab.cvf", 1),
        ("b.eng", "cab.cvf", 1),
    ]
