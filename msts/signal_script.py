"""Signal scripts, as trees. Nothing here runs them.

    script = "SCRIPT" name { statement }
    statement = [ "extern" ] "float" name [ "(" ")" ] ";" | name "=" condition ";" | call ";" | "return" ";" | ";"
              | "{" { statement } "}" | "if" condition statement [ "else" statement ]
    condition = test { ( "&&" | "||" ) test }
    test = [ "!" ] sum [ relation sum ]
    sum = term { ( "+" | "-" | "*" | "/" | "%" ) term }
    term = [ "!" | "-" ] term | number | name | call | "(" condition ")"

Letter case and `#` mean nothing, and operators of one level go from left to right with no precedence, as in Open Rails.
A file is split at its `SCRIPT` lines first, so a fault costs one script. Missing and surplus punctuation is repaired.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from common.errors import ContentError
from common.warnings_log import warn, warn_unusable
from msts.document import read_text

MAX_WORDS = 50_000
"""In one script. The language has no loops, so this bounds the work of a run."""
MAX_DEPTH = 100
"""Of nested brackets and statements; each operator in a row counts as one more."""
MAX_NUMBER = 2**31 - 1

RELATIONS = ("==", "!=", "<", "<=", ">", ">=")
_LOGIC, _ARITHMETIC = ("&&", "||"), ("+", "-", "*", "/", "%")
_LOOSER_THAN = {"&&": ("||",), "*": ("+", "-"), "/": ("+", "-"), "%": ("+", "-")}
_SPELLINGS = {"and": "&&", "&": "&&", "or": "||", "|": "||", "not": "!", "mod": "%", "div": "/", "=>": ">=", "=<": "<="}
_KEYWORDS = ("if", "else", "return", "extern", "float")
_END = "the end of the script"

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_UNCLOSED = "\x01"
_HEADING = re.compile(r"^[ \t]*+(rem[ \t]++)?script[ \t]++([^\n]*)", re.I | re.M)
_WORD = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|\w+|[=!<>]=|=[<>]|&&|\|\||[^\s#\x1a]")
_NUMBER = re.compile(r"([0-9]*)\.[0-9]*|([0-9]+)")


class Node(msgspec.Struct, frozen=True, array_like=True):
    """`kind` is an operator, with its operands as `parts`, or one of these:

    number, name, call (arguments), assign (value), return, block (statements),
    if (each condition followed by its statement, and last the statement after a final `else`).
    """

    kind: str
    line: int
    parts: tuple["Node", ...] = ()
    name: str = ""
    value: int = 0

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.parts


class Script(msgspec.Struct, frozen=True):
    name: str
    file: str
    line: int
    body: Node | None
    """None if it is past repair."""
    variables: tuple[str, ...] = ()
    """Those that it declares as its own."""


def read_scripts(file: Path) -> dict[str, Script]:
    return parse_scripts(read_text(file), str(file))


def parse_scripts(text: str, file: str) -> dict[str, Script]:
    """By name in lower case. Of two with one name, the first."""
    preamble, *pieces = _HEADING.split(_without_comments(text))
    scripts: dict[str, Script] = {}
    line = 1 + preamble.count("\n")
    for disabled, heading, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        name = heading.strip()
        if not disabled and name.lower() not in scripts:
            scripts[name.lower()] = _parse_script(name, body, file, line)
        line += body.count("\n")
    return scripts


def _without_comments(text: str) -> str:
    """Line numbers hold. A `/*` that is never closed is left as `_UNCLOSED`, and ends only its own script."""
    closed, end, rest = re.sub(r"\r\n?", "\n", text).rpartition("*/")
    text = closed + end + re.sub(r"(?<!/)/\*", _UNCLOSED, rest)
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


def _parse_script(name: str, body: str, file: str, line: int) -> Script:
    try:
        parser = _Parser(body, file, line, name)
        return Script(name, file, line, parser.script(), tuple(parser.variables))
    except ContentError as error:
        warn_unusable(error, "its signals clear whenever the line ahead is clear")
        return Script(name, file, line, None)


def _join(first: Node, rest: list[tuple[str, Node]]) -> Node:
    for operator, operand in rest:
        first = Node(operator, operand.line, (first, operand))
    return first


class _Parser:
    def __init__(self, body: str, file: str, line: int, name: str) -> None:
        self._file, self._name, self._depth = file, name, 0
        self.variables: list[str] = []
        words: list[tuple[str, int]] = []
        for number, row in enumerate(body.lower().split("\n"), line):
            words += [(_SPELLINGS.get(word, word), number) for word in _WORD.findall(row)]
            if len(words) > MAX_WORDS:
                raise ContentError(file, f"script {name} is longer than the limit of {MAX_WORDS:,} words", line)
        self._words = [(_END, words[-1][1] if words else line), *reversed(words)]
        self._next, self._line = self._words.pop()

    def script(self) -> Node:
        line, statements = self._line, []
        while self._next != _END:
            if self._next == "}":
                self._repair("has a } too many; ignoring it")
                self._take()
            else:
                statements.append(self._statement())
        level = statements
        for _ in range(MAX_DEPTH):
            level = [part for node in level for part in node.parts]
        if level:
            raise self._too_deep()
        return Node("block", line, tuple(statements))

    def _take(self) -> str:
        word = self._next
        if self._words:
            self._next, self._line = self._words.pop()
        return word

    def _accept(self, word: str) -> bool:
        return self._next == word and bool(self._take())

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            self._repair(f"lacks a {word} before {self._next[:40]}; reading it as if it were there")

    def _repair(self, what: str) -> None:
        warn(self._file, f"script {self._name} {what}", self._line)

    def _error(self, what: str) -> ContentError:
        return ContentError(self._file, f"script {self._name} {what}", self._line)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._too_deep()
        yield
        self._depth -= 1

    def _too_deep(self) -> ContentError:
        return self._error(f"nests more than the limit of {MAX_DEPTH} deep")

    def _statement(self) -> Node:
        line = self._line
        with self._nested():
            if self._accept("{"):
                return self._block(line)
            if self._accept("if"):
                return self._choice(line)
        if self._next == _UNCLOSED:
            self._repair("has a comment that is never closed; ending the script there")
            self._next, self._words = _END, []
        elif self._next in ("extern", "float"):
            self._declaration()
        elif not self._accept(";"):
            statement = Node("return", line) if self._accept("return") else self._action()
            self._skip_surplus_brackets()
            self._expect(";")
            return statement
        return Node("block", line)

    def _block(self, line: int) -> Node:
        statements = []
        while self._next not in ("}", _END):
            statements.append(self._statement())
        self._expect("}")
        return Node("block", line, tuple(statements))

    def _choice(self, line: int) -> Node:
        parts = []
        while True:
            parts.append(self._condition())
            self._skip_surplus_brackets()
            parts.append(self._statement())
            while self._accept(";"):
                pass
            if self._accept("elseif"):
                continue
            if not self._accept("else"):
                return Node("if", line, tuple(parts))
            if not self._accept("if"):
                return Node("if", line, (*parts, self._statement()))

    def _skip_surplus_brackets(self) -> None:
        while self._next == ")":
            self._repair("has a ) too many; ignoring it")
            self._take()

    def _declaration(self) -> None:
        is_own = not self._accept("extern")
        self._accept("float")
        names = [self._identifier()]
        while self._accept(","):
            names.append(self._identifier())
        if self._accept("("):
            self._expect(")")
        elif is_own:
            self.variables += names
        self._accept(";")

    def _identifier(self) -> str:
        if not self._next.isidentifier() or self._next in _KEYWORDS:
            raise self._error(f"cannot be understood at {self._next[:40]}")
        return self._take()

    def _action(self) -> Node:
        line, name = self._line, self._identifier()
        if self._next == "(":
            return self._call(name, line)
        if self._next == "==":
            self._repair("has == where = is meant; assigning")
        elif self._next != "=":
            raise self._error(f"cannot be understood after {name[:40]}")
        self._take()
        return Node("assign", line, (self._condition(),), name)

    def _condition(self) -> Node:
        first = self._test()
        return _join(first, self._rest(_LOGIC))

    def _test(self) -> Node:
        """A leading `!` negates a whole comparison, or else only the first term."""
        line, negated = self._line, self._accept("!")
        first, rest = self._term(), self._rest(_ARITHMETIC)
        if self._next not in (*RELATIONS, "="):
            return _join(Node("!", line, (first,)) if negated else first, rest)
        if self._next == "=":
            self._repair("has = where == is meant; comparing")
            self._next = "=="
        relation, left = self._take(), _join(first, rest)
        test = Node(relation, line, (left, _join(self._term(), self._rest(_ARITHMETIC))))
        return Node("!", line, (test,)) if negated else test

    def _rest(self, operators: tuple[str, ...]) -> list[tuple[str, Node]]:
        rest: list[tuple[str, Node]] = []
        while self._next in operators:
            if rest and rest[-1][0] in _LOOSER_THAN.get(self._next, ()):
                self._repair(f"has {self._next} after {rest[-1][0]} without brackets; going from left to right")
            rest.append((self._take(), self._test() if operators is _LOGIC else self._term()))
        return rest

    def _term(self) -> Node:
        line = self._line
        if number := _NUMBER.fullmatch(self._next if self._next != "." else ""):
            self._take()
            return Node(
                "number", line, value=min(int((number[1] or number[2] or "").lstrip("0")[:11] or 0), MAX_NUMBER)
            )
        with self._nested():
            if self._accept("!"):
                return Node("!", line, (self._term(),))
            if self._accept("-"):
                return Node("-", line, (Node("number", line), self._term()))
            if self._accept("("):
                inside = self._condition()
                self._expect(")")
                return inside
            name = self._identifier()
            return self._call(name, line) if self._next == "(" else Node("name", line, name=name)

    def _call(self, name: str, line: int) -> Node:
        self._take()
        arguments = [] if self._next in (")", ";") else [self._condition()]
        while self._accept(","):
            arguments.append(self._condition())
        self._expect(")")
        return Node("call", line, tuple(arguments), name)
