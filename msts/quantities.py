"""Numbers with units, as rolling stock files write them: `36in/2`, `2*10t`, `"225*(ft^3)"`, `220kN#est`.

`evaluate` turns one into SI. A `Measure` says which unit a bare number has, and settles the names that mean two
things (`m` is metres or minutes, `lb` a mass or a force).
"""

import math
import re
from typing import NamedTuple

from common.units import (
    BAR,
    FOOT,
    GRAVITY_MPS2,
    HORSEPOWER,
    INCH,
    INHG,
    KMH,
    LITRE,
    MPH,
    POUND,
    POUND_FORCE,
    PSI,
    TONNE,
    US_GALLON,
)

_HOUR_S = 3600.0
_FAHRENHEIT = 5 / 9
_LONGEST = 120
"""Characters in an expression. It also bounds how deep brackets can nest."""

_UNITS = {
    name: factor
    for names, factor in {
        "kg m s sec n nm ns w a amps v j hz rps rad pa degc": 1.0,
        "km kn kw kv kj kpa": 1e3,
        "mn mw mj mpa": 1e6,
        "g mm": 1e-3,
        "cm": 0.01,
        "t": TONNE,
        "t-uk": 2240 * POUND,
        "t-us": 2000 * POUND,
        "lb lbs": POUND,
        "ft": FOOT,
        "in": INCH,
        "l": LITRE,
        "g-uk": 4.54609 * LITRE,
        "g-us gal gals": US_GALLON,
        "mph": MPH,
        "kph kmh kmph": KMH,
        "min": 60.0,
        "h hr": _HOUR_S,
        "degf": _FAHRENHEIT,
        "lbf": POUND_FORCE,
        "hp": HORSEPOWER,
        "psi": PSI,
        "bar": BAR,
        "inhg": INHG,
        "cmhg": INHG / 2.54,
        "rpm": 1 / 60,
        "btu": 2326 * POUND,
        "deg": math.pi / 180,
    }.items()
    for name in names.split()
}


class Measure(NamedTuple):
    bare: float
    """The SI value of 1 with no unit."""
    suffix: str = ""
    """The unit in which it is written."""
    meanings: tuple[tuple[str, float], ...] = ()


_POUNDS_ARE_FORCE = (("lb", POUND_FORCE), ("lbs", POUND_FORCE))

PLAIN = Measure(1.0, meanings=(("rpm", 1.0),))
MASS = Measure(1.0, "t")
LENGTH = Measure(1.0, "m")
AREA = Measure(FOOT**2, "m^2")
LIQUID = Measure(LITRE, "l")
AIR_VOLUME = Measure(FOOT**3, "m^3")
SPEED = Measure(1.0, "km/h")
SPEED_MPH = Measure(MPH, "km/h")
TIME = Measure(1.0, "s", (("m", 60.0),))
FORCE = Measure(1.0, "kN", (*_POUNDS_ARE_FORCE, ("t", TONNE * GRAVITY_MPS2)))
RESISTANCE = Measure(1.0, "", _POUNDS_ARE_FORCE)
"""A force, over any power of speed."""
POWER = Measure(1.0, "kW")
HORSEPOWERS = Measure(HORSEPOWER, "hp")
PRESSURE = Measure(PSI, "psi", (("lb", PSI), ("lbs", PSI)))
PRESSURE_RATE = Measure(PSI, "psi/s")
VACUUM = Measure(INHG, "inHg")
VACUUM_RATE = Measure(INHG, "inHg/s")
MASS_RATE = Measure(POUND / _HOUR_S, "kg/h")
ENERGY_DENSITY = Measure(1e3, "kJ/kg")
TEMPERATURE_RISE = Measure(_FAHRENHEIT, "degC")

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[tg]-u[ks]|[a-z]+|\S", re.ASCII)
_LEADING = re.compile(rf"\s*[+-]?{_NUMBER}", re.IGNORECASE | re.ASCII)


def evaluate(text: str, measure: Measure) -> float:
    """The value in SI. Raises ValueError, with the cause, if `text` is not a finite number or expression."""
    text = text.partition("#")[0].strip().rstrip(",").lower()
    if len(text) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST} characters")
    if "," in text:
        raise ValueError("a comma could be a decimal point or a thousands mark")
    try:
        value = _Expression(text, measure).value()
    except ArithmeticError:
        value = math.inf
    if not math.isfinite(value):
        raise ValueError("it is not finite")
    return value


def leading_number(text: str, measure: Measure) -> float | None:
    """What Open Rails would make of a value that `evaluate` refuses."""
    match = _LEADING.match(text[:_LONGEST])
    value = float(match.group()) * measure.bare if match else math.inf
    return value if math.isfinite(value) else None


def spell(value: float, measure: Measure, figures: int = 9) -> str:
    """Text that `evaluate` turns back into `value`."""
    return f"{value / evaluate(f'1{measure.suffix}', measure):.{figures}g}{measure.suffix}"


class _Expression:
    """sum := product (+|- product)*;  product := factor (*|/ factor)*;  factor := [-] atom [^ atom] [unit factor]"""

    def __init__(self, text: str, measure: Measure) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        units = {token for token in self._tokens if token[:1].isalpha()}
        self._scale = 1.0 if units else measure.bare
        self._meanings = dict(measure.meanings)
        if len(units) > 1:
            self._meanings.pop("t", None)  # beside an acceleration, a tonne is a mass even in a force

    def value(self) -> float:
        value = self._sum()
        if self._tokens[-1]:
            raise ValueError(f"'{self._tokens[-1]}' is out of place")
        return value * self._scale

    def _takes(self, token: str) -> bool:
        return self._tokens[-1] == token and bool(self._tokens.pop())

    def _sum(self) -> float:
        value = self._product()
        while self._tokens[-1] in ("+", "-"):
            value += self._product()
        return value

    def _product(self) -> float:
        value = self._factor()
        while self._tokens[-1] in ("*", "/"):
            value = value * self._factor() if self._tokens.pop() == "*" else value / self._factor()
        return value

    def _factor(self) -> float:
        if self._takes("-"):
            return -self._factor()
        self._takes("+")
        value = self._atom()
        if self._takes("^"):
            value = math.pow(value, -self._atom() if self._takes("-") else self._atom())
        return value * self._factor() if self._tokens[-1][:1].isalpha() else value

    def _atom(self) -> float:
        if not self._tokens[-1]:
            raise ValueError("a number is missing")
        token = self._tokens.pop()
        if token == "(":
            value = self._sum()
            self._takes(")")
            return value
        if not token[0].isalpha():
            if not _LEADING.match(token):
                raise ValueError(f"'{token}' is out of place")
            return float(token)
        factor = self._meanings.get(token) or _UNITS.get(token)
        if factor is None:
            raise ValueError(f"'{token}' is not a known unit")
        return factor
