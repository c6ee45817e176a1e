"""Working a flat cab by mouse. Its one control covers 200 to 300 across and 280 to 380 down."""

import pytest
from pytest import approx

from physics.controls import Control
from tests.viewer3d.cabs.bench import BLUE, GREEN, RED, strip
from viewer3d.cabs.labels import binding_ids
from viewer3d.cabs.meanings import MEANINGS, Manner
from viewer3d.moment import Stance
from viewer3d.roles.bindings import BINDINGS
from viewer3d.roles.keys import KeyNames

PICTURES = {"wide.ace": strip(RED, GREEN, BLUE, size=(100, 100)), "needle.ace": strip(RED, size=(4, 40))}


def control(shows, kind="Lever", more=""):
    return f"""{kind} ( Type ( {shows} X ) Position ( 200 280 100 100 ) Graphic ( wide.ace ) NumFrames ( 3 3 1 )
        MouseControl ( 1 ) {more} )"""


@pytest.mark.parametrize(
    ("keys", "end"),
    [("", (300, 330)), ("DirIncrease ( 1 )", (200, 330)), ("Orientation ( 1 ) DirIncrease ( 1 )", (250, 280))],
)
def test_half_a_levers_length_drags_it_half_way(cab, keys, end):
    assert cab(control("THROTTLE", more=keys), PICTURES).drag((250, 330), end).value(Control.THROTTLE) == 0.5


def test_a_lever_keeps_the_mouse_and_a_trembling_hand_does_not_rattle_it(cab):
    bench = cab(control("THROTTLE"), PICTURES).point(250, 330, down=True)
    assert bench.point(630, 10, down=True).value(Control.THROTTLE) == 1
    assert bench.cab.label.text.startswith("Throttle: Notch 8")
    assert len({bench.point(255 + each % 2 * 2, 330, down=True).value(Control.THROTTLE) for each in range(6)}) == 1


def test_a_press_that_began_elsewhere_works_nothing(cab):
    assert cab(control("THROTTLE"), PICTURES).drag((100, 330), (290, 330)).value(Control.THROTTLE) == 0


def test_a_combined_handle_goes_from_power_to_braking_in_one_pull(cab):
    bench = cab(control("CP_HANDLE", "CombinedControl"), PICTURES).drag((250, 330), (190, 330))
    assert bench.value(Control.THROTTLE) == 1
    bench.point(210, 330, down=True).point(287, 330, down=True)
    assert (bench.value(Control.THROTTLE), bench.value(Control.DYNAMIC_BRAKE)) == (0, approx(0.5, abs=0.03))
    assert bench.cab.label.text.startswith("Dynamic brake: 5")


def test_a_click_moves_a_switch_towards_that_side(cab):
    bench = cab(control("FRONT_HLIGHT", "TriState"), PICTURES).set(headlights=0)
    assert [bench.click(x, 330).value(Control.HEADLIGHTS) for x in (290, 290, 210, 210, 210)] == [1, 2, 1, 0, 1]


def test_the_wheel_moves_a_lever_by_notches_and_part_clicks_add_up(cab):
    bench = cab(control("THROTTLE"), PICTURES)
    assert [bench.point(250, 330, scroll=each).value(Control.THROTTLE) * 8 for each in (2, -0.5, -0.5)] == [2, 2, 1]
    assert bench.point(50, 330, scroll=1).value(Control.THROTTLE) * 8 == 1


def test_a_held_horn_stops_when_the_player_leaves_the_cab(cab):
    bench = cab(control("HORN", "TwoState"), PICTURES).point(250, 330, down=True)
    assert bench.wait(0.5).value(Control.HORN) == 1
    bench.stance = Stance()
    assert bench.wait(0.1).value(Control.HORN) == 0
    assert bench.cab.label is None


def test_the_emergency_button_vents_the_brake_pipe(cab):
    bench = cab(control("EMERGENCY_BRAKE", "TwoState"), PICTURES).click(250, 330)
    assert bench.value(Control.TRAIN_BRAKE) == 1
    assert bench.cab.label.text == "Emergency brake: On\nClick, or use  Backspace"


def test_a_label_names_the_players_own_keys(cab):
    bench = cab(control("THROTTLE"), PICTURES)
    bench.cab.keys = KeyNames({"throttle.up": ["J"]})
    assert bench.point(250, 330).cab.label.text == "Throttle: Idle\nDrag, or use  J  and  A"
    assert bench.point(450, 330).cab.label is None


def test_a_dial_with_two_needles_is_labelled_with_both(cab):
    dials = "".join(
        f"""Dial ( Type ( {shows} DIAL ) Position ( 298 300 4 40 ) Graphic ( needle.ace ) ScaleRange ( 0 {top} )
            ScalePos ( 230 130 ) Pivot ( 40 ) Units ( {units} ) )"""
        for shows, top, units in (("EQ_RES", 160, "PSI"), ("BRAKE_PIPE", 10, "BAR"))
    )
    bench = cab(dials, PICTURES).set(train_brake=0)
    bench.simulator.update(60)
    assert bench.point(310, 350).cab.label.text == "Equalising reservoir: 90 psi\nBrake pipe: 6.2 bar"


def test_everything_that_can_be_worked_has_keys_that_exist():
    worked = [each.control for each in MEANINGS.values() if each.manner != Manner.NONE]
    assert all(0 < len(ids) <= 2 and set(ids) <= BINDINGS.keys() for ids in map(binding_ids, worked))
