"""What single controls read and show, for the figures that real files give them."""

import pytest
from pytest import approx

from demo.standins import VEHICLES
from msts.cab import Action, Dial, Digital, Frames
from simulator.queries import LookAhead, MarkKind, ReadInstruments
from tests.simulator.runs import real
from tests.viewer3d.cabs.bench import Bench
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.meanings import MEANINGS

BOX = (0, 0, 10, 10)


def read(control, max_current_a=0.0, **readings):
    indicator = Indicator(control, max_current_a)
    indicator.read(readings, 0.0)
    return indicator


@pytest.mark.parametrize(
    ("positions", "values", "frames"),
    [
        ((0, 1, 15, 16, 17), (0, 0.3, 0.85, 0.9, 0.95), {0: 0, 0.29: 0, 0.3: 1, 0.575: 8, 0.9: 16, 1: 17}),
        ((0, 1), (0, 0.3), {0.3: 1, 0.65: 9, 1: 17}),
        ((-1, 0, 16), (0, 0.5, 1), {0: 0, 0.5: 1, 1: 17}),
        ((0, 18), (0, 1), {1: 17}),
        ((0, 17), (1, 0), {0: 17, 1: 0}),
        ((4294967295, 0, 1), (0, 0.5, 1), {0.5: 1}),
        ((0, 1, 2), (0, 1), {0: 0, 0.5: 8, 1: 17}),
        ((), (0, 50, 100), {0.5: 1, 1: 2}),
    ],
)
def test_the_tables_of_real_levers_pick_their_frames(positions, values, frames):
    lever = Frames(shows="THROTTLE", box=BOX, action=Action.LEVER, grid=(18, 3, 6), positions=positions, values=values)
    assert {value: read(lever, throttle=value).target for value in frames} == frames


@pytest.mark.parametrize(
    ("keys", "value", "text"),
    [
        ({}, 12.6, "13"),
        ({}, -0.2, "0"),
        ({"decimals": 1, "leading_zeros": 2}, -7.26, "-007.3"),
        ({"finer_below": 10}, 9.44, "9.4"),
        ({"scale": (0, 50)}, 80, "50"),
    ],
)
def test_figures_are_written_as_the_file_says(keys, value, text):
    assert read(Digital(shows="RPM", box=BOX, **{"scale": (0, 0)} | keys), rpm=value).text == text


def test_clocks_keep_twelve_or_twenty_four_hours():
    assert read(Digital(shows="CLOCK", box=BOX, decimals=1), clock_s=47_109).text == "13:05:09"
    assert read(Digital(shows="CLOCK", box=BOX, style="12HOUR"), clock_s=47_109).text == "01:05"
    assert read(Digital(shows="CLOCK", box=BOX, style="12HOUR"), clock_s=60).text == "12:01"


@pytest.mark.parametrize(
    ("shows", "units", "top", "value"),
    [
        ("LOAD_METER", "AMPS", 2000, -750),
        ("AMMETER_ABS", "AMPS", 2000, 750),
        ("TRACTION_BRAKING", "KILO_NEWTONS", 300, -100),
        ("BRAKE_PIPE", "KGS_PER_SQUARE_CM", 10, 5.099),
        ("BRAKE_PIPE", "INCHES_OF_MERCURY", 30, 147.65),
        ("LINE_VOLTAGE", "KILOVOLTS", 4, 3),
        ("FUEL_GAUGE", "GALLONS", 1000, 528.3),
        ("FUEL_GAUGE", "", 1, 0.4),
    ],
)
def test_values_come_in_the_units_of_the_dial(shows, units, top, value):
    readings = {"effort": -0.5, "effort_size": 0.5, "effort_n": -1e5, "pipe_pa": 5e5, "line_live": 1}
    dial = Dial(shows=shows, box=BOX, units=units, scale=(0, top))
    assert read(dial, 1500, fuel=0.4, fuel_m3=2, **readings).value == approx(value, rel=1e-3)


def test_every_type_of_control_has_a_reading(demo_content):
    readings = Bench(demo_content / VEHICLES["steam"], demo_content).cab._cab.instruments.readings
    assert {meaning.reading for meaning in MEANINGS.values()} <= readings.keys()


def test_the_cab_signal_repeats_the_signal_ahead(demo_content):
    simulator = real(demo_content, "LAKES", activity="1_morning")
    simulator.update(2)
    signal = next(mark for mark in simulator.query(LookAhead()).marks if mark.kind == MarkKind.SIGNAL)
    readings = simulator.query(ReadInstruments(simulator.snapshot().cab.car))
    lamp = Frames(shows="ASPECT_DISPLAY", box=BOX, action=Action.SIGNAL, grid=(8, 4, 2))
    assert read(lamp, **readings).target == signal.aspect != 7
