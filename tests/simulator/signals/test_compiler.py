"""What the expressions and statements of a script come to."""

import ctypes
import random

import pytest

from tests.simulator.signals.masts import Station, head


def result(folder, body):
    return Station(folder, f"SCRIPT a\nfloat x; float y;\n{body}", [head("a")]).draw_states()[0]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + (3 * 4)", 14),
        ("2 * 3 + 4", 10),
        ("-7 /# 2", -3),
        ("7 / 0", 0),
        ("-7 % 4", -3),
        ("7 mod 4", 3),
        ("2.9 + .5", 2),
        ("(1 + 2) * (3 + 4)", 21),
        ("5 - def_draw_state(SIGASP_CLEAR_2)", 3),
        ("def_draw_state(def_draw_state(SIGASP_APPROACH_1) + 6)", 2),
        ("def_draw_state(SIGASP_RESTRICTING)", -1),
        ("!1 ==# 2", 1),
        ("!0 + 1", 2),
        ("1 and not 0", 1),
        ("2147483647 + 1", -(2**31)),
        ("9" * 5000, 2**31 - 1),
        ("SigFeat_User1 + BLOCK_JN_OBSTRUCTED + SIGFN_ALERT", 14),
        ("block_state", 2),
        ("this_sig_lr(SIGFN_DISTANCE)", -1),
        ("next_sig_lr(SIGFN_DISTANCE)", 0),
    ],
    ids=lambda each: str(each)[:40],
)
def test_expressions(tmp_path, log, expression, value):
    assert result(tmp_path, f"draw_state = {expression};") == value
    assert not log.lines()


@pytest.mark.parametrize(("expression", "value"), [("2 + 3 * 4", 20), ("1 || 0 && 0", 0)])
def test_there_is_no_precedence_and_a_warning_says_where_c_would_differ(tmp_path, log, expression, value):
    assert result(tmp_path, f"draw_state = {expression};") == value
    [line] = log.lines()
    assert "own.dat:3" in line and "left to right" in line


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("draw_state = 1; if (1) { return; } draw_state = 2;", 1),
        ("x = x + 1; draw_state = x;", 1),
        ("y = x; x = 5; draw_state = y + x;", 5),
        ("if (1) if (0) draw_state = 1; else draw_state = 2;", 2),
        ("if (0) { draw_state = 1; }; else if (1) && (2) draw_state = 3;", 3),
        ("enabled = 1; SIGASP_STOP = 3; draw_state = enabled + SIGASP_STOP;", 0),
        ("if (1 || store_lvar(1, 9)) draw_state = this_sig_lvar(1);", 9),
        ("store_lvar(1, 4); x = this_sig_lvar(1); store_lvar(1, 0); draw_state = x;", 4),
        ("if (1 /* or\n not */ && // so\n 1) draw_state #= 6; debug_out(x, y);", 6),
        ("x = 3;" + "x = x * x;" * 300 + "draw_state = x;", 1),
        ("x = 499; if (x == 0) y = 0;" + "".join(f"else if (x == {n}) draw_state = {n};" for n in range(500)), 499),
    ],
    ids=lambda each: str(each)[:40],
)
def test_statements(tmp_path, log, body, value):
    assert result(tmp_path, body) == value
    assert not log.lines()


@pytest.mark.parametrize("name", ["mystery", "__import__(1)", "exec", "sight"])
def test_an_unknown_name_warns_and_reads_as_0(tmp_path, log, name):
    assert result(tmp_path, f"draw_state = 4 + {name};") == 4
    [line] = log.lines()
    assert "own.dat:3" in line and "unknown" in line


def test_the_deepest_script_that_is_accepted_runs(tmp_path, log):
    assert result(tmp_path, "x = route_set(); if (x) {" * 24 + "draw_state = x" + " + x" * 45 + ";" + "}" * 24) == 46
    assert not log.lines()


def test_skipping_what_cannot_matter_never_changes_the_result(tmp_path):
    """Random scripts, against the same statements worked out as they are written down."""
    draw = random.Random(5)
    answers = {"enabled": 0, "route_set()": 1, "block_state()": 2, "sig_feature(6)": 0, "0": 0, "1": 1, "3": 3}
    operators = {
        "&&": lambda a, b: int(bool(a and b)),
        "||": lambda a, b: int(bool(a or b)),
        "<": lambda a, b: int(a < b),
        "==": lambda a, b: int(a == b),
        "-": lambda a, b: a - b,
        "*": lambda a, b: ctypes.c_int32(a * b).value,
    }

    def expression(values, depth):
        if not depth or draw.random() < 0.3:
            return draw.choice(list((answers | values).items()))
        (left, a), (right, b) = expression(values, depth - 1), expression(values, depth - 1)
        symbol = draw.choice(list(operators))
        return f"({left} {symbol} {right})", operators[symbol](a, b)

    def statement(values, depth):
        text, value = expression(values, 2)
        if depth and draw.random() < 0.4:
            taken, skipped = values, dict(values)
            then, otherwise = (statement(each, depth - 1) for each in ((taken, skipped) if value else (skipped, taken)))
            return f"if ({text}) {{ {then} }} else {{ {otherwise} }}"
        name = draw.choice("xyz")
        values[name] = value
        return f"{name} = {text};"

    scripts, expected = "", []
    for number in range(150):
        values = dict.fromkeys("xyz", 0)
        body = " ".join(statement(values, 2) for _ in range(4))
        scripts += f"SCRIPT s{number}\nfloat x, y, z; {body} draw_state = (x * 7) + (y * 3) + z;\n"
        expected.append(values["x"] * 7 + values["y"] * 3 + values["z"])
    heads = [head(f"s{number}") for number in range(150)]
    assert Station(tmp_path, scripts, heads).draw_states() == expected
