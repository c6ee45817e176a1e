"""Reading sigcfg.dat."""

import math

from pytest import approx

from msts.signal_config import INFO, DrawState, Lens, SubObject, read_signal_config, signal_config_file

TEXT = """SIMISA@@@@@@@@@@JINX0G0t______
LightTextures ( 1 LightTex ( "lamp" "SigLight.ace" 0 0 0.5 1 ) )
LightsTab ( 1 LightsTabEntry ( "Red" colour ( 128 255 51 0 ) ) )
SignalTypes ( 1
  SignalType ( "Home" SignalFnType ( NORMAL ) SignalLightTex ( "Lamp" ) SigFlashDuration ( .5 .3 )
    SignalFlags ( ABS semaphore ) SemaphoreInfo ( 0.25 )
    SignalLights ( 1 SignalLight ( 0 "red" Position ( 0.2 3 0.01 ) Radius ( 0.15 ) SignalFlags ( SEMAPHORE_CHANGE ) )
                     SignalLight ( 1 "puce" Position ( 0 0 0 ) Radius ( 0.15 ) ) )
    SignalDrawStates ( 2 SignalDrawState ( 0 "r" DrawLights ( 1 DrawLight ( 0 ) ) SemaphorePos ( 2 ) )
      SignalDrawState ( 4 "f" DrawLights ( 1 DrawLight ( 0 SignalFlags ( FLASHING ) ) ) ) )
    SignalAspects ( 2 SignalAspect ( STOP "R" SpeedKPH ( 0 ) ) SignalAspect ( approach_1 "f" SpeedMPH ( 30 ) ) ) )
  SignalType ( "home" SignalFnType ( DISTANCE ) )
  SignalType ( "odd" SignalFnType ( WHISTLE ) ) )
SignalShapes ( 1 SignalShape ( "Mast.S" "Home" SignalSubObjs ( 2
  SignalSubObj ( 0 "Head1" "Main" SigSubType ( SIGNAL_HEAD ) SigSubSType ( "Home" ) )
  SignalSubObj ( 1 "" "Option" SigSubType ( USER1 ) ) ) ) )
ScriptFiles ( ScriptFile ( "my scripts.dat" ) )
"""


def test_types_and_shapes_are_read_whatever_the_counts_and_the_case(tmp_path, log):
    (tmp_path / "SIGCFG.DAT").write_text(TEXT, "utf-16")
    config = read_signal_config(signal_config_file(tmp_path))
    home = config.types["home"]
    assert (home.function, home.line, home.is_semaphore, home.arm_s_per_frame) == (0, 5, True, 0.25)
    assert (home.lens, home.flash_s) == (Lens("SigLight.ace", (0, 0, 0.5, 1)), (0.5, 0.3))
    [lamp] = home.lamps.values()
    assert (lamp.colour, lamp.position_m, lamp.dark_while_moving) == (approx((1, 0.2, 0)), (-0.2, 3, -0.01), True)
    assert home.draw_states == {0: DrawState("r", (0,), (), 2), 4: DrawState("f", (), (0,))}
    assert [home.draw_state_of(aspect) for aspect in (0, 3, 7)] == [0, 4, -1]
    assert [shown.speed_mps for shown in home.aspects.values()] == [math.inf, approx(13.4112)]
    assert config.types["odd"].function == INFO
    assert config.shapes == {"mast.s": {0: SubObject("HEAD1", "home"), 1: SubObject("", "")}}
    assert config.script_files == ("my scripts.dat",)
    assert sorted(problem.line for problem in log.problems()) == [8, 13]
