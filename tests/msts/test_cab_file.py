"""Reading and writing `.cvf` files."""

import pytest

from common.errors import ContentError
from msts.cab import Action, Cab, CabView, Colours, Dial, Digital, Firebox, Frames, Gauge
from msts.cab_file import read_cab, write_cab

BOX = (1.0, 2.0, 30.0, 40.0)


def controls_of(tmp_path, text):
    (tmp_path / "a.cvf").write_text(f"Tr_CabViewFile ( CabViewControls ( 99 {text} ) )")
    return read_cab(tmp_path / "a.cvf").controls


def test_a_written_cab_reads_back_the_same(tmp_path):
    colours = Colours((1, 2, 3), 4.5, (6, 7, 8))
    controls = (
        Dial(shows="RPM", box=BOX, graphic="a b .ace", sweep_deg=(-30, 200), pivot=7, backwards=True, view=1),
        Gauge(shows="AMMETER", box=BOX, area=BOX, units="AMPS", vertical=True, positive=colours, negative=Colours()),
        Firebox(shows="FIREBOX", box=BOX, graphic="fire.ace", coal="coal.ace"),
        Frames(shows="THROTTLE", box=BOX, action=Action.LEVER, grid=(5, 3, 2), positions=(0, 4), values=(0, 1)),
        Frames(shows="OVERSPEED", box=BOX, action=Action.DISPLAY, grid=(2, 2, 1), values=(0, 1), flashing=(1,)),
        Digital(shows="CLOCK", box=BOX, style="12HOUR", decimals=1, positive=Colours((9, 9, 9)), font_size=11),
    )
    cab = Cab((CabView("..\\x\\front.ace", (1, 3, 6), (10, -77, 0)),), controls)
    write_cab(tmp_path / "a.cvf", cab)
    assert read_cab(tmp_path / "a.cvf") == cab


def test_the_habits_of_real_files_are_understood(tmp_path, log):
    lever, digital, *hands = controls_of(
        tmp_path,
        """lever ( TYPE ( Throttle lever ) Position ( 1 2 9 9 30 40 ) NumFrames ( 0 4 2 )
            NumPositions ( 2 0 7 ) NumPositions ( 1 3 ) )
        Digital ( Type ( ACCELEROMETER DIGITAL ) Units ( METRES/SECµSEC ) PositiveColour ( 0 ) )
        ScreenDisplay ( Type ( ORTS_ETCS SCREEN_DISPLAY ) )
        DialClock ( Hours ( Position ( 1 2 30 40 ) Graphic ( h.ace ) Pivot ( 9 ) ) Minutes ( Graphic ( m.ace ) ) )""",
    )
    assert (lever.shows, lever.box, lever.grid, lever.positions) == ("THROTTLE", BOX, (8, 4, 2), (0, 7))
    assert (digital.units, digital.positive) == ("METRES_SEC_SEC", None)
    assert [(hand.shows, hand.scale) for hand in hands] == [("ORTS_HOURDIAL", (0, 12)), ("ORTS_MINUTEDIAL", (0, 60))]
    assert ["screendisplay" in line for line in log.lines()] == [True]


def test_a_position_of_no_possible_size_is_brought_within_range(tmp_path):
    (lever,) = controls_of(tmp_path, "Lever ( Type ( THROTTLE LEVER ) NumPositions ( 2 0 1e37 ) )")
    assert 0 < lever.positions[1] < 2**31


def test_a_cab_of_too_many_controls_is_refused(tmp_path):
    with pytest.raises(ContentError, match="at most"):
        controls_of(tmp_path, "Dial ( ) " * 1001)


def test_the_real_gp9_cab(real_content, log):
    cab = read_cab(real_content / "TRAINS/TRAINSET/gp9at/Cabview/GP9.cvf")
    assert [view.direction_deg[1] for view in cab.views] == [0, -77.35, 84.22]
    assert len(cab.controls) == 19
    assert cab.controls[1].graphic == "..\\..\\GP38\\Cabview\\NeedleBlack .ace"
    assert not log.lines()
