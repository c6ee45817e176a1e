"""Reading signal scripts, as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msts.signal_script import parse_scripts, read_scripts

CLEAN = "SCRIPT UK-3 Aspect+\nextern float state;\nif (enabled) { state = 7; } else { state = 0; }\n"


def shape_of(node):
    return (
        node.kind,
        node.name,
        node.value,
        [shape_of(part) for part in node.parts if part.parts or part.kind != "block"],
    )


def body(text):
    return shape_of(next(iter(parse_scripts(text, "s.dat").values())).body)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encoding_line_ends_and_case_do_not_matter(tmp_path, log, encoding, line_end):
    file = tmp_path / "s.dat"
    file.write_bytes(f"// żółty\n/* SCRIPT hidden\n*/\n{CLEAN.swapcase()}".replace("\n", line_end).encode(encoding))
    [(name, script)] = read_scripts(file).items()
    assert (name, script.line, shape_of(script.body)) == ("uk-3 aspect+", 4, body(CLEAN))
    assert not log.lines()


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("0; }", "0;"),
        ("0; }", "0; } }"),
        ("7;", "7"),
        ("(enabled)", "(enabled"),
        ("(enabled)", "(enabled))"),
        ("= 7", "== 7"),
        ("0; }", "0; } /* ends"),
    ],
)
def test_slips_of_punctuation_are_repaired_with_one_warning(log, right, wrong):
    text = CLEAN.replace(right, wrong) + "SCRIPT next\nstate = 1;"
    assert body(text) == body(CLEAN) and parse_scripts(text, "s.dat")["next"].body.parts
    [problem] = log.problems()
    assert problem.line == 3


def test_of_two_scripts_with_one_name_the_first_is_used_unless_it_is_disabled():
    assert parse_scripts("REM SCRIPT a\nx = 1;\nSCRIPT A\nSCRIPT a\n", "s.dat")["a"].line == 3


@pytest.mark.parametrize(
    "text",
    [
        "x = " + "(" * 5000,
        "{" * 5000,
        "if (1) " * 5000,
        "x = 1" + " + 1" * 5000 + ";",
        "x = " + "f(" * 5000,
        "x = 1;" * 20_000,
    ],
    ids=lambda text: text[:12],
)
def test_a_script_past_the_limits_is_refused_and_costs_only_itself(log, text):
    scripts = parse_scripts(f"SCRIPT a\n{text}\n{CLEAN}", "s.dat")
    assert [script.body is None for script in scripts.values()] == [True, False]
    assert "limit" in log.lines()[-1]


@given(st.lists(st.sampled_from([*"(){};,!-=*/.#\n²", "if", "else", "x", "1", "&&", "float", "/*", "*/", "return"])))
def test_any_jumble_gives_a_script_or_a_warning(words):
    assert list(parse_scripts("SCRIPT a\n" + " ".join(words), "s.dat")) == ["a"]
