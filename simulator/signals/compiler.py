"""Turns a script's tree into closures, for one type of head with one set of features.

No source code is made: a script can reach only its own variables and the tables of `functions`. It gives the result
that running it word by word would, but reads only what can affect that result. A signal that no train has asked
therefore depends on little else, and is left alone while trains pass nearby.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from common.warnings_log import warn
from msts.signal_config import Aspect, SignalConfig, SignalType
from msts.signal_script import Node, Script
from simulator.signals.functions import ACKNOWLEDGED, ACTIONS, QUESTIONS
from simulator.signals.operators import Getter, Operand, combined, getter, negated, short_circuited
from simulator.signals.sight import Sight

ASPECT, DRAW_STATE = 0, 1
"""Places in `Sight.values`."""

Statement = Callable[[Sight], bool | None]
"""Gives True to end the script."""

_UNREAD = 2**40
"""No script can make this number."""
_FEATURES = ("number_plate", "gradient_plate", "user1", "user2", "user3", "user4")
_CONSTANTS = {
    **{f"sigasp_{aspect.name.lower()}": aspect.value for aspect in Aspect},
    **{f"sigfeat_{name}": number for number, name in enumerate(_FEATURES, 4)},
    **{f"block_{name}": number for number, name in enumerate(("clear", "occupied", "jn_obstructed"))},
}


class Program(NamedTuple):
    run: Statement
    values: list[int]
    """To copy into `Sight.values` before each run."""
    remembers: bool
    """It may read the aspect or draw state of its last run, so a change to those calls for another."""
    acts: bool
    """It may store something on its signal."""


class Trace(NamedTuple):
    """What a traced program did."""

    answers: dict[str, int]
    """By the call as it is written."""
    aspect_lines: list[int]
    """Each line that set the aspect."""


def compile_script(
    script: Script, signal_type: SignalType, features: int, config: SignalConfig, trace: Trace | None = None
) -> Program:
    body = script.body or Node("block", script.line)
    compiler = _Compiler(script, body, signal_type, features, config, trace)
    run = _in_turn([compiler.outer_statement(node) for node in body.parts])
    return Program(run or _nothing, compiler.values, compiler.remembers, compiler.acts)


def _nothing(_: Sight) -> None:
    pass


def _has_effects(node: Node) -> bool:
    return any(part.name in ACTIONS and part.kind in ("call", "name") for part in node.walk())


def _in_turn(statements: Sequence[Statement | None]) -> Statement | None:
    steps = tuple(filter(None, statements))
    if len(steps) < 2:
        return steps[0] if steps else None

    def run(sight: Sight) -> bool:
        for step in steps:  # noqa: SIM110 (twice as quick as `any`)
            if step(sight):
                return True
        return False

    return run


def _first_true(branches: Sequence[tuple[Getter, Statement]], otherwise: Statement | None) -> Statement | None:
    if not branches:
        return otherwise

    def run(sight: Sight) -> bool | None:
        for condition, statement in branches:
            if condition(sight):
                return statement(sight)
        return otherwise(sight) if otherwise else None

    return run


def _called(function: Callable[..., int], arguments: Sequence[Operand]) -> Getter:
    if not arguments:
        return function
    if len(arguments) == 1 and isinstance(only := arguments[0], int):
        return lambda sight: function(sight, only)
    getters = [getter(argument) for argument in arguments]
    return lambda sight: function(sight, *[int(get(sight)) for get in getters])


def _when_first_read(slot: int, value: Getter) -> Getter:
    def read(sight: Sight) -> int:
        known = sight.values[slot]
        if known == _UNREAD:
            known = sight.values[slot] = value(sight)
        return known

    return read


class _Compiler:
    def __init__(
        self,
        script: Script,
        body: Node,
        signal_type: SignalType,
        features: int,
        config: SignalConfig,
        trace: Trace | None,
    ) -> None:
        self._script, self._trace = script, trace
        self._assignments = Counter(node.name for node in body.walk() if node.kind == "assign")
        self._known: dict[str, Operand] = {
            **_CONSTANTS,
            **{f"sigfn_{name}": number for number, name in enumerate(config.functions)},
            **{f"orsubtype_{name}": number for number, name in enumerate(config.subtypes)},
            "approach_control_req_position": int(signal_type.approach_m),
            "approach_control_req_speed": int(signal_type.approach_mps),
        }
        draw_states = {aspect: shown.draw_state for aspect, shown in signal_type.aspects.items()}
        self._fixed: dict[str, Callable[[int], int]] = {
            "sig_feature": lambda feature: features >> feature & 1 if 0 <= feature < 32 else 0,
            "def_draw_state": lambda aspect: draw_states.get(aspect, -1),
        }
        own = [name for name in script.variables if name not in self._known and name != "enabled"]
        self._slots = {name: slot for slot, name in enumerate(dict.fromkeys(("state", "draw_state", *own)))}
        self._set: frozenset[int] = frozenset()
        """The slots that are sure to have been set by the point being compiled."""
        self.values = [0] * len(self._slots)
        self.remembers = False
        self.acts = _has_effects(body)

    def outer_statement(self, node: Node) -> Statement | None:
        """A variable that is set once, to the answer to a question, is not worked out until it is read."""
        slot = self._slots.get(node.name, ASPECT)
        if node.kind != "assign" or slot <= DRAW_STATE or self._assignments[node.name] > 1 or self.acts:
            return self._statement(node)
        if any(part.kind == "name" and part.name in self._slots for part in node.walk()):
            return self._statement(node)
        value = self._operand(node.parts[0])
        self._known[node.name] = value if isinstance(value, int) else _when_first_read(len(self.values), value)
        self.values.append(_UNREAD)
        return None

    def _statement(self, node: Node) -> Statement | None:
        match node.kind:
            case "block":
                return _in_turn([self._statement(part) for part in node.parts])
            case "if":
                return self._choice(node.parts)
            case "assign":
                return self._assignment(node)
            case "return":
                return lambda _: True
        return self._for_its_effects(node)

    def _for_its_effects(self, node: Node) -> Statement | None:
        value = getter(self._operand(node))
        return (lambda sight: value(sight) is None) if _has_effects(node) else None

    def _choice(self, parts: Sequence[Node]) -> Statement | None:
        before, outcomes, branches = self._set, [], []
        last = parts[-1] if len(parts) % 2 else None
        for test, statement in zip(parts[::2], parts[1::2], strict=False):
            condition = self._operand(test)
            if not isinstance(condition, int):
                branches.append((condition, self._statement(statement) or _nothing))
                outcomes.append(self._set)
                self._set = before
            elif condition:
                last = statement
                break
        otherwise = self._statement(last) if last else None
        self._set = self._set.intersection(*outcomes)
        return _first_true(branches, otherwise)

    def _assignment(self, node: Node) -> Statement | None:
        slot = self._slots.get(node.name)
        if slot is None:
            if node.name not in self._known and node.name not in QUESTIONS:
                self._warn(node, f"sets {node.name}, which it does not declare; ignoring that")
            return self._for_its_effects(node.parts[0])
        value = self._operand(node.parts[0])
        self._set |= {slot}

        def set_number(sight: Sight) -> None:
            sight.values[slot] = number

        def set_value(sight: Sight) -> None:
            sight.values[slot] = get(sight)

        number, get = value if isinstance(value, int) else 0, getter(value)
        assign: Statement = set_number if isinstance(value, int) else set_value
        if (trace := self._trace) and slot == ASPECT:
            return _in_turn([assign, lambda _: trace.aspect_lines.append(node.line)])
        return assign

    def _operand(self, node: Node) -> Operand:
        match node.kind:
            case "number":
                return node.value
            case "name" if node.name in self._known:
                return self._known[node.name]
            case "name" if node.name in self._slots:
                slot = self._slots[node.name]
                self.remembers |= slot <= DRAW_STATE and slot not in self._set
                return lambda sight: sight.values[slot]
            case "name" | "call":
                return self._call(node)
            case "!":
                return negated(self._operand(node.parts[0]))
        may_skip = node.kind in ("&&", "||") and not (self.acts and _has_effects(node))
        return (short_circuited if may_skip else combined)(node.kind, *map(self._operand, node.parts))

    def _call(self, node: Node) -> Operand:
        arguments = [self._operand(part) for part in node.parts]
        if fixed := self._fixed.get(node.name):
            [only] = self._counted(node, arguments, 1)
            return fixed(only) if isinstance(only, int) else lambda sight: fixed(only(sight))
        function = QUESTIONS.get(node.name) or ACTIONS.get(node.name)
        if not function:
            if node.name not in ACKNOWLEDGED:
                self._warn(node, f"uses {node.name}, which is unknown; reading it as 0")
            return 0
        call = _called(function, self._counted(node, arguments, function.__code__.co_argcount - 1))
        if not (trace := self._trace):
            return call
        written = ", ".join(part.name.upper() or str(part.value) for part in node.parts)
        label = f"{node.name}({written})" if node.kind == "call" else node.name

        def traced(sight: Sight) -> int:
            answer = trace.answers[label] = int(call(sight))
            return answer

        return traced

    def _counted(self, node: Node, arguments: list[Operand], count: int) -> list[Operand]:
        if len(arguments) < count:
            self._warn(node, f"gives {node.name} too few values; using 0 for the rest")
        return [*arguments, *[0] * count][:count]

    def _warn(self, node: Node, what: str) -> None:
        warn(self._script.file, f"script {self._script.name} {what}", node.line)
