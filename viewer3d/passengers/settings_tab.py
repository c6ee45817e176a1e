"""The tab that changes the passengers' rules during play, for all lines or for one. It is made from `Rules` itself."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from simulator.commands import Command
from simulator.passengers.commands import SetRules
from simulator.passengers.core.rules import LineRules, Rules
from simulator.queries import Ask
from viewer3d.frame import Line, Tone
from viewer3d.passengers.survey import survey_of
from viewer3d.windows.tab import Column, Page, Tab, Table

_SCOPE = "line"
_ROUND_NUMBERS = (
    *range(11), 12, 15, 20, 25, 30, 45, 60, 80, 100, 110, 120, 135, 150, 180, 200, 240, 300, 400, 500, 600, 800,
    1000, 1200, 1500, 2000, 3000, 3600, 5000, 7200, 10_000, 21_600, 43_200,
)  # fmt: skip


class _Setting(NamedTuple):
    title: str
    values: Sequence[Any]
    usual: Any


def _setting(field: inspect.Field, described: inspect.Metadata) -> _Setting:
    kind, values = described.type, list[Any]((False, True))
    if isinstance(kind, inspect.EnumType):
        values = list(kind.cls)
    elif isinstance(kind, inspect.IntType):
        least, most = kind.ge or 0, kind.le or 0
        values = sorted({least, most, field.default, *(each for each in _ROUND_NUMBERS if least < each < most)})
    return _Setting((described.extra_json_schema or {})["title"], values, field.default)


def _settings() -> dict[str, _Setting]:
    rules = inspect.type_info(Rules)
    assert isinstance(rules, inspect.StructType)
    return {each.name: _setting(each, each.type) for each in rules.fields if isinstance(each.type, inspect.Metadata)}


class SettingsTab(Tab):
    name = "Settings"

    def __init__(self, ask: Ask, apply: Callable[[Command], None]) -> None:
        self._ask, self._apply, self._settings = ask, apply, _settings()
        self._line: str | None = None

    def page(self) -> Page:
        rules = survey_of(self._ask).rules
        own, settings = self._record(rules), self._offered()
        chosen = self.choice((_SCOPE, *settings))
        lines = [Line(("These apply to", self._line or "All lines"), Tone.ACCENT, chosen == _SCOPE)]
        for name, setting in settings.items():
            value = getattr(own, name)
            text = f"As for all: {_text(getattr(rules, name))}" if value is None else _text(value)
            lines.append(
                Line((setting.title, text), Tone.PLAIN if value == setting.usual else Tone.CAUTION, name == chosen)
            )
        table = Table((Column("Setting", 1), Column("", 1)), tuple(lines), (_SCOPE, *settings), has_steppers=True)
        return Page(
            "How passengers choose", (table,), keys="Up Down  choose      Left Right  change      Enter  as usual"
        )

    def step(self, by: int) -> None:
        survey = survey_of(self._ask)
        if self.chosen == _SCOPE:
            scopes = [None, *survey.lines]
            self._line = scopes[(scopes.index(self._line) + by) % len(scopes)]
            return
        values, value = self._offered()[str(self.chosen)].values, getattr(self._record(survey.rules), str(self.chosen))
        if len(values) == 2:
            self._set(values[value == values[0]])
        else:
            ranks = [-1 if each is None else each for each in (value, *values)]
            beyond = [each for each, rank in zip(values, ranks[1:], strict=True) if by * (rank - ranks[0]) > 0]
            self._set(beyond[0 if by > 0 else -1] if beyond else value)

    def enter(self) -> None:
        if self.chosen == _SCOPE:
            self._line = None
        else:
            self._set(self._offered()[str(self.chosen)].usual)

    def _offered(self) -> dict[str, _Setting]:
        if self._line is None:
            return self._settings
        shared = ((name, self._settings[name]) for name in LineRules.__struct_fields__)
        return {name: _Setting(setting.title, [None, *setting.values], None) for name, setting in shared}

    def _record(self, rules: Rules) -> Rules | LineRules:
        return rules if self._line is None else rules.lines.get(self._line, LineRules())

    def _set(self, value: object) -> None:
        rules = survey_of(self._ask).rules
        changed = replace(self._record(rules), **{str(self.chosen): value})
        if isinstance(changed, LineRules):
            lines = (rules.lines | {self._line: changed}).items()
            changed = replace(rules, lines={name: own for name, own in lines if own != LineRules()})
        if changed != rules:
            self._apply(SetRules(changed))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    return f"{value:,}" if isinstance(value, int) else str(value).capitalize()
