"""The text grammar, read a block at a time and in columns, and written."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import ContentError
from msts import document, outline
from msts.block_columns import Blocks
from msts.block_writer import block, hex32
from msts.blocks import parse_blocks, read_blocks, read_root
from tests.msts.texts import names, saved


def parse(text):
    return parse_blocks(text, Path("test.txt"))


def tree(node):
    """Values, then children."""
    return [*node.values, *((child.name, tree(child)) for child in node.children)]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("A(1 b(2)3)", [("a", ["1", "3", ("b", ["2"])])]),
        ("a \t\r\n (\u00a01\x00 2 )", [("a", ["1", "2"])]),
        ("shape ( house.s Level ( 0 ) )", [("shape", ["house.s", ("level", ["0"])])]),
        ("a ( 0 ( 1 2 ) ( 3 ) )", [("a", ["0", ("", ["1", "2"]), ("", ["3"])])]),
        ('"a (b)" "" "c\r\nd"', ["a (b)", "", "c\nd"]),
        (r'"\"\n\t\\\q"', ['"\n\t\\q']),
        ('"a"+"b" +\n "c+" "d" + )', ["abc+", "d"]),
        ('a ( lost" ) b ( 36" "x" )', [("a", ["lost"]), ("b", ["36", "x"])]),
        ('a ( "never closed )', [("a", ["never", "closed"])]),
        (r"a ( ..\\b\new.s )", [("a", [r"..\\b\new.s"])]),
        ("a ( 2*110*(ft^3) 2*10t )", [("a", ["2*110*(ft^3)", "2*10t"])]),
        ('1 Comment ( ")" a ( b ) ) SKIP(x) _INFO(y) #(z) #c ( 1 ) # Mass ( 9 ) 2', ["1", "2"]),
        ("a ( _file.ace #1 comment )", [("a", ["_file.ace", "#1", "comment"])]),
        ("a ( 1 ) ) ) b ( c ( 2", [("a", ["1"]), ("b", [("c", ["2"])])]),
        ("a ( 1 _open ( 2", [("a", ["1"])]),
        ("", []),
    ],
)
def test_grammar(text, items):
    assert tree(parse(text)) == items


@pytest.mark.parametrize("label", ["MAIN", "_hidden", "comment", "01", "Left wheel", '"a (b)"'])
def test_shapes_label_three_kinds_of_block(label):
    matrices = parse(f"matrices ( 2 matrix {label} ( 1 ) Anim_Node ( 2 ) )")["matrices"]
    assert [(child.name, child.label) for child in matrices.children] == [
        ("matrix", label.strip('"')),
        ("anim_node", ""),
    ]
    assert matrices.values == ["2"]


def test_the_last_of_a_repeated_block_wins_and_an_absent_one_is_empty():
    top = parse("Mass ( 1 ) MASS ( 2 )")
    assert top["mass"].number() == 2
    assert [mass.number() for mass in top.all("Mass")] == [1, 2]
    assert not top["size"]
    assert top["size"]["x"].number(default=7) == 7


@pytest.mark.parametrize(
    ("word", "number"),
    [("1e-005", 1e-5), ("-.5", -0.5), ("+5.", 5), ("3,", 3), ("1435mm", 1435), ("41km/h", 41), ('"12"', 12), ("00", 0)],
)
def test_numbers(word, number, log):
    top = parse(f"a ( {word} )")
    assert top["a"].number() == Blocks.of(top)["a"].number()[0] == number
    assert not log.lines()


@pytest.mark.parametrize("word", ["x", "nan", "inf", "1e999", "1,500", "1.2.3", "-", '""'])
def test_what_is_no_number_gives_the_default_and_a_warning_with_its_line(word, log):
    top = parse(f'text ( "two\nlines" )\na ( {word} )')
    assert top["a"].number(default=7) == Blocks.of(top)["a"].number(7)[0] == 7
    assert [(problem.line, "not a number" in problem.message) for problem in log.problems()] == [(3, True)] * 2


def test_the_field_decides_what_is_hex_or_true():
    top = parse("flags ( 00000100 ) marker ( ) off ( 0 ) on ( TRUE ) no ( false )")
    assert (top["flags"].hex(), top["flags"].integer()) == (256, 100)
    assert [top[name].boolean() for name in ("marker", "off", "on", "no", "absent")] == [
        True,
        False,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("name", ["old  barn.s", "tree(1).s", "GP9 (early) blue"])
def test_a_name_without_quotes_keeps_its_spaces_and_brackets(name):
    top = parse(f"FileName ( {name} )")
    assert [top["FileName"].phrase()] == Blocks.of(top)["FileName"].phrases() == [name.replace("  ", " ")]


def test_all_numbers_reaches_every_depth():
    points = parse('points ( 2 point ( 1 2 ) _x ( 9 ) "7" point(-3 .5)) 8')["points"]
    assert points.all_numbers().tolist() == [2, 1, 2, -3, 0.5]


def test_unbalanced_brackets_are_reported_where_they_are(log):
    parse("a ( )\n)\nb (\n")
    assert log.lines() == [
        "test.txt:2: a closing bracket has no partner; ignoring it",
        "test.txt:3: the file ends inside a block; closing it",
    ]


def test_includes_are_spliced_in_and_keep_their_own_file_and_line(tmp_path):
    main = saved(tmp_path / "TRAINS/a/a.eng", 'Wagon (\nMass ( 1 )\ninclude ( "../COMMON/Body.inc" )\nSize ( 4 ) )')
    body = saved(tmp_path / "TRAINS/common/body.inc", "Mass ( 2 ) Include ( deep\\\\brakes.inc )\nName ( x )")
    brakes = tmp_path / "TRAINS/common/deep/brakes.inc"
    brakes.parent.mkdir()
    brakes.write_text('Brakes ( "air" )')
    wagon = read_root(main, "Wagon")
    assert [(child.name, child.text(), child.file, child.line) for child in wagon.children] == [
        ("mass", "1", main, 4),
        ("mass", "2", body, 3),
        ("brakes", "air", brakes, 1),
        ("name", "x", body, 4),
        ("size", "4", main, 6),
    ]


def test_a_missing_circular_or_outside_include_costs_only_itself(tmp_path, log):
    saved(tmp_path / "secret.inc", "secret ( 1 )")
    text = "include ( gone.inc )\ninclude ( a.eng )\ninclude ( ../../secret.inc ) comment ( include ( x ) ) b ( 1 )"
    assert tree(read_blocks(saved(tmp_path / "install/TRAINS/a.eng", text))) == [("b", ["1"])]
    assert [problem.line for problem in log.problems()] == [3, 4, 5]


def test_includes_that_multiply_are_refused(tmp_path):
    for level in range(12):
        saved(tmp_path / f"{level}.inc", f"include ( {level + 1}.inc ) " * 4)
    with pytest.raises(ContentError, match="includes pass the limits"):
        read_blocks(tmp_path / "0.inc")


def test_limits_of_nesting_words_and_strings(monkeypatch):
    with pytest.raises(ContentError, match="nested deeper"):
        parse("a ( " * 100_000)
    monkeypatch.setattr(outline, "MAX_TOKENS", 100)
    with pytest.raises(ContentError, match="100 words"):
        parse("a " * 101)
    monkeypatch.setattr(document, "MAX_STRINGS", 10)
    with pytest.raises(ContentError, match="10 strings"):
        parse('"a" ' * 11)


_block_names = st.sampled_from(["A", "Size", "Long_Block_Name_One", "Long_Block_Name_Two"])
_trees = st.recursive(
    names | st.sampled_from(["matrix", "include", "#", "+", ""]),
    lambda items: st.tuples(_block_names.map(str.lower), st.lists(items, max_size=5)),
)


def written(item):
    return item if isinstance(item, str) else block(item[0], [written(each) for each in item[1]])


def values_first(item):
    if isinstance(item, str):
        return item
    return item[0], sorted(map(values_first, item[1]), key=lambda each: isinstance(each, tuple))


@given(st.lists(_trees, max_size=5))
def test_any_tree_of_texts_survives_writing(items):
    assert tree(parse(written(("top", items)))) == [values_first(("top", items))]


@given(st.lists(st.floats(-1e30, 1e30)), st.integers(0, 2**32 - 1))
def test_numbers_are_written_exactly(numbers, flags):
    top = parse(block("a", np.array(numbers)) + block("b", hex32(flags)))
    assert (top["a"].all_numbers().tolist(), top["b"].hex()) == (numbers, flags)


@given(st.lists(st.sampled_from(["(", ")", "a", "B", "1", "2.5", '"s t"', "_c", "#", "matrix", "\n"]), max_size=40))
def test_columns_agree_with_single_blocks_on_any_soup(words):
    top = parse(" ".join(words))
    columns = Blocks.of(top).children
    assert [columns.block(row).index for row in range(len(columns))] == [child.index for child in top.children]
    assert columns["b"].indices.tolist() == [child["b"].index for child in top.children]
    assert columns.phrases() == [child.phrase() for child in top.children]


def test_columns_fill_in_what_rows_lack():
    rows = Blocks.of(parse("o ( p ( 1 2 3 4 ) ) o ( ) o ( p ( 5 ) p ( 6 q ( 0 ) 7 8 ) )")).all("O")
    assert rows["p"].numbers(3, -1).tolist() == [[1, 2, 3], [-1, -1, -1], [6, -1, -1]]
    assert rows["p"].numbers(1, skip=3).tolist() == [[4], [0], [0]]
    assert rows["p"].numbers(2, after_child=True)[2].tolist() == [7, 8]
    assert rows.all("p").owners.tolist() == [0, 2, 2]
