"""Small files in the syntax of real ones, and a way to put them on disk."""

import struct

from hypothesis import strategies as st

from msts.lookup import forget_listings

names = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r"), min_size=1, max_size=12)

ROUTE = """Tr_RouteFile (
    RouteID ( valley ) Name ( "Alder " + "Valley" ) FileName ( Valley ) Description ( "One.\\nTwo." )
    Electrified ( 00000001 ) OverheadWireHeight ( 5.5 ) MaxLineVoltage ( 25kV ) SpeedLimit ( 35mph )
    RouteStart ( -10 20 1.5 -2 ) RouteStart ( 0 0 0 0 ) MilepostUnitsKilometers ( )
    Environment ( WinterSnow ( snow.env ) SpringClear ( sun.env ) )
)"""

GLOBAL_SECTIONS = """_INFO ( Build 1 ) _Skip ( for example: TrackSection ( 7 SectionSize ( 1.5 999 ) ) )
TrackSections ( 40000
    TrackSection ( 1 SectionSize ( 1.5 50 ) )
    TrackSection ( 2 )
    TrackSection ( 36164 SectionSize ( 1.5 0 ) SectionCurve ( 120 -10 ) )
)
TrackShapes ( 40000
    TrackShape ( 9 FileName ( points.s ) NumPaths ( 2 ) MainRoute ( 1 ) ClearanceDist ( 15 )
        SectionIdx ( 1 0 0 0 0 1 ) SectionIdx ( 3 1.5 0 2 90 36164 1 ) TunnelShape ( ) )
)"""

ROUTE_SECTIONS = """TrackSections ( 2
    TrackSection ( SectionCurve ( 0 ) 40000 37.5 5.19882e-43 )
    TrackSection ( SectionCurve ( 1 ) 40002 -0.25 400 )
)
SectionIdx ( 1 TrackPath ( 40000 2 40000 40002 ) )"""

DATABASE = """TrackDB ( Serial ( 3 )
TrackNodes ( 4
    TrackNode ( 1 TrEndNode ( 0 ) UiD ( 1 2 7 0 1 2 567.2473 2.12837 620.3065 0 3 0 ) TrPins ( 1 0 TrPin ( 2 1 ) ) )
    TrackNode ( 2
        TrVectorNode (
            TrVectorSections ( 2
                36164 9 1 3 7 0 1 00 1 2 567.2473 2.12837 620.3065 0.000490005 -0.1632503 0
                1 9 1 2 8 0 1 00 1 2 562.062 2.118 640.571 0 -0.337783 0 )
            TrItemRefs ( 3 TrItemRef ( 0 ) TrItemRef ( 2 ) TrItemRef ( 3 ) ) )
        TrPins ( 1 1 TrPin ( 1 1 ) TrPin ( 3 0 ) ) )
    TrackNode ( 3 TrJunctionNode ( 0 9 0 ) UiD ( 1 2 9 0 1 2 545.492 2.118 687.746 0 2.8 0 )
        TrPins ( 1 2 TrPin ( 0 1 ) TrPin ( 2 0 ) TrPin ( 0 0 ) ) )
)
TrItemTable ( 6
    PlatformItem ( TrItemId ( 0 ) TrItemSData ( 12.5 00000002 ) TrItemRData ( 564 2.1 632 1 2 )
        PlatformTrItemData ( ffff0000 4 ) PlatformName ( "Alder 1" ) Station ( Alder Halt )
        PlatformMinWaitingTime ( 30 ) PlatformNumPassengersWaiting ( 5 ) )
    EmptyItem ( TrItemId ( 1 ) )
    SignalItem ( TrItemId ( 2 ) TrItemSData ( 40 00000002 ) TrSignalType ( 00000210 0 2.25 Home )
        TrSignalDirs ( 1 TrSignalDir ( 3 1 1 0 ) ) )
    SpeedPostItem ( TrItemId ( 3 ) TrItemSData ( 50 00000006 ) SpeedpostTrItemData ( 146 70 7 8.46 ) )
    SidingItem ( TrItemId ( 4 ) TrItemSData ( 1 00000002 ) SidingTrItemData ( 00000000 0 ) SidingName ( Mill ) )
    CrossoverItem ( TrItemId ( 5 ) TrItemSData ( 1 00000002 ) CrossoverTrItemData ( 4 76 ) )
) )"""

PATH = """Serial ( 1 )
TrackPDPs ( TrackPDP ( 1 2 10 3 -20 1 1 ) TrackPDP ( 1 2 10 3 80 2 0 ) TrackPDP ( 1 2 10 3 200 1 1 ) )
TrackPath ( TrPathName ( down ) TrPathFlags ( 00000020 ) Name ( "Down main" ) TrPathStart ( A ) TrPathEnd ( B )
    TrPathNodes ( 4
        TrPathNode ( 00000000 2 4294967295 0 )
        TrPathNode ( 00000003 3 4294967295 2 )
        TrPathNode ( 00000000 1 4294967295 1 )
        TrPathNode ( 003c0002 4294967295 4294967295 0 ) ) )"""

WORLD_NAME = "w-000002+000003.w"
WORLD = """Tr_Worldfile ( VDbIdCount ( 1 ) ViewDbSphere ( VDbId ( 0 ) Position ( 0 0 0 ) Radius ( 5 ) )
    Static ( UiD ( 1 ) FileName ( "old barn.s" ) StaticFlags ( 00000100 ) Position ( 10 20 30 )
        QDirection ( 0 -0.7071 0 0.7071 ) )
    Tr_Watermark ( 3 )
    TrackObj ( Position ( 1 2 3 ) Matrix3x3 ( 0 0 -2 0 2 0 2 0 0 ) SectionIdx ( 9 ) FileName ( ..\\\\a.s ) UiD ( 2 ) )
    Dyntrack ( UiD ( 3 ) TrackSections (
            TrackSection ( SectionCurve ( 0 ) 4294967295 10 0 ) TrackSection ( SectionCurve ( 1 ) 40002 -0.25 400 )
            TrackSection ( SectionCurve ( 0 ) 40000 37.5 0 ) TrackSection ( SectionCurve ( 1 ) 40004 0 0 ) )
        Position ( 0 0 0 ) QDirection ( 0 0 0 1 ) )
    Forest ( UiD ( 4 ) TreeTexture ( oak.ace ) ScaleRange ( 0.9 1.1 ) Area ( 100 50 ) TreeSize ( 8 12 )
        Population ( 40 ) Position ( 0 0 0 ) QDirection ( 0 0 0 1 ) )
    Transfer ( UiD ( 5 ) Width ( 5 ) Height ( 300 ) FileName ( road.ace ) Position ( 0 0 0 ) QDirection ( 0 0 0 1 ) )
    Signal ( UiD ( 6 ) FileName ( home.s ) Position ( 0 0 0 ) QDirection ( 0 0 0 1 ) SignalSubObj ( 00000021 )
        SignalUnits ( 1 SignalUnit ( 0 TrItemId ( 0 757 ) ) ) )
    Speedpost ( UiD ( 7 ) Speed_Digit_Tex ( digits.ace ) Speed_Sign_Shape ( 2 0 1.5 0 0 0 1.5 0.125 3 )
        Speed_Text_Size ( 0.25 0.125 0 ) TrItemId ( 0 53 ) FileName ( post.s ) Position ( 0 0 0 ) )
    LevelCr ( UiD ( 8 ) LevelCrParameters ( 30 20 ) LevelCrData ( 00000001 2 ) LevelCrTiming ( 60 60 4 )
        TrItemId ( 0 864 ) TrItemId ( 0 868 ) TrItemId ( 1 120 ) FileName ( gate.s ) Position ( 0 0 0 ) )
    Pickup ( UiD ( 9 ) SpeedRange ( 0 1 ) PickupType ( 5 0 ) PickupAnimData ( 3 2 ) PickupCapacity ( 1000 10 )
        TrItemId ( 0 4 ) FileName ( tank.s ) Position ( 0 0 0 ) )
    CarSpawner ( UiD ( 10 ) CarFrequency ( 12 ) TrItemId ( 1 0 ) TrItemId ( 1 1 ) Position ( 0 0 0 ) )
    Platform ( UiD ( 11 ) PlatformData ( 00000004 ) TrItemId ( 0 0 ) TrItemId ( 0 4 ) Position ( 0 0 0 ) )
)"""

ACTIVITY = """Tr_Activity ( Serial ( 1 )
    Tr_Activity_Header ( RouteID ( valley ) Name ( "Morning local" ) Briefing ( "Call at Alder\\n"+"and Birch." )
        StartTime ( 8 5 30 ) Season ( 3 ) Weather ( 1 ) Duration ( 0 20 ) )
    Tr_Activity_File ( Player_Service_Definition ( local Player_Traffic_Definition ( 28800 ) UiD ( 0 ) ) ) )"""

SERVICE = """Service_Definition ( Serial ( 1 ) Name ( "Up goods" ) Train_Config ( "goods 12" ) PathID ( up_main )
    Efficiency ( 0.6 ) TimeTable ( StartingSpeed ( 4.5 ) EndingSpeed ( 0 ) ) )"""


def _binary(token, *parts):
    payload = b"\0" + b"".join(parts)
    return struct.pack("<HHI", token - 300, 4, len(payload)) + payload


def binary_world():
    def numbers(token, layout, *values):
        return _binary(token, struct.pack("<" + layout, *values))

    name = _binary(395, struct.pack("<H", 10), "old (1).s\\".encode("utf-16-le"))
    place = numbers(397, "3f", 10, 20, 30) + numbers(945, "4f", 0, -0.7071, 0, 0.7071)
    curve = _binary(410, numbers(420, "I", 1), struct.pack("<Iff", 40002, -0.25, 400))
    units = _binary(486, struct.pack("<I", 1), _binary(487, struct.pack("<I", 2), numbers(922, "2I", 0, 757)))
    return _binary(
        375,
        _binary(303, numbers(408, "I", 1), name, numbers(404, "I", 0x200100), numbers(583, "I", 7), place),
        numbers(376, "I", 3),
        _binary(306, numbers(408, "I", 2), _binary(409, curve), place),
        _binary(317, numbers(408, "I", 3), place, numbers(458, "I", 0x21), units),
    )


def saved(file, text):
    """As MSTS saves it, so `text` starts on line 3."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(f"\ufeffSIMISA@@@@@@@@@@JINX0T0t______\n\n{text}\n".replace("\n", "\r\n").encode("utf-16-le"))
    forget_listings()
    return file
