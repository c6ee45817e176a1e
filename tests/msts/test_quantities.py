"""Numbers with units, and the sums that stock files make of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from msts import quantities as q

PSI = 6894.757
SUFFIXES = [
    (q.MASS, {"": 1, "kg": 1, "t": 1000, "T-UK": 1016.05, "t-us": 907.18474, "lb": 0.45359237, "lbs": 0.45359237}),
    (q.LENGTH, {"m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "ft": 0.3048, "in": 0.0254, "in/2": 0.0127}),
    (q.AREA, {"": 0.09290304, "ft^2": 0.09290304, "*(ft^2)": 0.09290304, "m^2": 1, "*(m^2)": 1}),
    (q.LIQUID, {"": 1e-3, "L": 1e-3, "g-uk": 4.54609e-3, "g-us": 3.78541e-3, "gal": 3.78541e-3, "gals": 3.78541e-3}),
    (q.AIR_VOLUME, {"": 0.0283168, "*(ft^3)": 0.0283168, "in^3": 1.63871e-5, "*(m^3)": 1}),
    (q.SPEED, {"": 1, "m/s": 1, "mph": 0.44704, "kph": 1 / 3.6, "Kmh": 1 / 3.6, "kmph": 1 / 3.6, "km/h": 1 / 3.6}),
    (q.SPEED_MPH, {"": 0.44704, "m/s": 1}),
    (q.TIME, {"": 1, "s": 1, "m": 60, "h": 3600}),
    (q.FORCE, {"": 1, "N": 1, "Kn": 1000, "lbf": 4.44822162, "lb": 4.44822162}),
    (q.POWER, {"": 1, "w": 1, "kW": 1000, "hp": 745.699872}),
    (q.RESISTANCE, {"N/m": 1, "N/m/s": 1, "Ns/m": 1, "lbf/mph": 9.95039, "lbf/mph^2": 22.2584, "Nm/s^2": 1}),
    (q.PRESSURE, {"": PSI, "psi": PSI, "bar": 1e5, "kPa": 1e3, "inHg": 0.4911542 * PSI, "cmHg": 0.1933672 * PSI}),
    (q.PRESSURE_RATE, {"": PSI, "psi/s": PSI, "bar/s": 1e5, "inhg/s": 3386.39, "bar/min": 1e5 / 60}),
    (q.MASS_RATE, {"": 0.45359237 / 3600, "lb/h": 0.45359237 / 3600, "kg/h": 1 / 3600, "g/h": 1e-3 / 3600}),
    (q.ENERGY_DENSITY, {"": 1e3, "kJ/kg": 1e3, "j/g": 1e3, "btu/lb": 2326}),
    (q.PLAIN, {"A": 1, "amps": 1, "v": 1, "kV": 1e3, "hz": 1, "rps": 1, "rpm": 1, "rad/s": 1, "N/rad/s": 1}),
]


@pytest.mark.parametrize(("measure", "factors"), SUFFIXES)
def test_every_suffix_has_its_factor(measure, factors):
    assert {suffix: q.evaluate(f"2.5e1{suffix}", measure) / 25 for suffix in factors} == approx(factors, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "measure", "value"),
    [
        ("2*10t", q.MASS, 20e3),
        ("2.5m/s^2*88t", q.PLAIN, 220e3),
        ("4m/(s^2)*34t", q.PLAIN, 136e3),
        ("2.5N/kg*30t", q.FORCE, 75e3),
        ("4m/(s^2)*34t", q.FORCE, 136e3),
        ("2.5*250e3lbs", q.FORCE, 625e3 * 4.44822162),
        ("(3+1)*2-1", q.PRESSURE, 7 * PSI),
        ("220kN#est", q.FORCE, 220e3),
        ("-.5m,", q.LENGTH, -0.5),
        ("180degF", q.TEMPERATURE_RISE, 100),
        ("180", q.TEMPERATURE_RISE, 100),
        ("3600kg/hr", q.MASS_RATE, 1),
    ],
)
def test_expressions_are_worked_out(text, measure, value):
    assert q.evaluate(text, measure) == approx(value)


@given(st.text("0123456789.e+-*/^()tmkgé ", max_size=30) | st.sampled_from(["(" * 119, "9^9^9", "1/0", "1e999"]))
def test_any_text_gives_a_finite_number_or_a_value_error(text):
    try:
        assert abs(q.evaluate(text, q.MASS)) < float("inf")
    except ValueError as error:
        assert str(error)
