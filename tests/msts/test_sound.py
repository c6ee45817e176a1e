"""Sound files, waves, and the sounds of an activity's events."""

import struct

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from common.errors import ContentError
from msts.activity_events import Audience, EventSound, event_block, events_of
from msts.blocks import parse_blocks
from msts.sound import Camera, Command, Do, Variable, When, read_sound_group, write_sound_group
from msts.sound_places import read_tile_sounds, read_track_types
from msts.sound_waves import Wave, read_wave, write_wave
from simulator.activity.conditions import Scene
from simulator.activity.events import EventState, fire_events
from simulator.activity.task import Watch

SMS = """SIMISA@@@@@@@@@@JINX0x1t______
Tr_SMS (
 ScalabiltyGroup ( 5
  Activation ( CabCam () Distance (50) ) Deactivation ( ExternalCam () Distance ( 0 ) ) Stereo () Volume ( 0.5 )
  Streams ( 1
   Skip ( ** the horn ** )
   Stream ( Priority ( 6 ) Volume( 0.8 )
    Triggers ( 5
     Discrete_Trigger ( 8 StartLoopRelease ( 1 file( "a b.wav" -1 ) File ( spare.wav -1 )
      SelectionMethod ( RandomSelection ) ) )
     Variable_Trigger ( Wheelslip_Inc_Past 1 ReleaseLoopRelease () )
     Variable_Trigger ( Variable2_Dec_Past 0.25 DisableTrigger ( 1 ) )
     Random_Trigger ( Delay_Min_Max ( 2 4 ) PlayOneShot ( 1 File ( ) ) )
     Dist_Travelled_Trigger ( Dist_Min_Max ( 10 20 ) Volume_Min_Max ( 0.2 0.4 ) SetStreamVolume ( 0.3 ) ) )
    VolumeCurve ( BrakeCylControlled CurvePoints ( 2  30 1  0 0.5 ) Granularity ( 0.01 ) )
    FrequencyCurve ( SpeedControlled CurvePoints ( 2  0 11025  10 13025 ) ) ) ) )
 ScalabiltyGroup ( 0 ) )
"""


def test_a_sound_file_reads_as_it_is_written_and_writes_back(tmp_path, log):
    (tmp_path / "a.sms").write_text(SMS)
    group = read_sound_group(tmp_path / "a.sms")
    assert (group.cameras, group.start_m, group.stop_m, group.volume, group.placed) == (
        {Camera.CAB},
        50,
        2000,
        0.5,
        False,
    )
    (stream,) = group.streams
    horn, unknown, falling, now_and_then, travelled = stream.triggers
    assert (horn.value, horn.command) == (8, Command(Do.LOOP_BETWEEN_CUES, ("a b.wav",), at_random=True))
    assert unknown.command.do is Do.NOTHING and [
        (each.line, "Wheelslip" in each.message) for each in log.problems()
    ] == [(11, True)]
    assert (falling.when, falling.variable, falling.value) == (When.FALLING, Variable.VARIABLE2, 0.25)
    assert (now_and_then.interval, now_and_then.command.files) == ((2, 4), ("",))
    assert (travelled.interval, travelled.volumes, travelled.command.value) == ((10, 20), (0.2, 0.4), 0.3)
    assert [stream.volume_curves[0].at(psi) for psi in (-5, 15, 99)] == [0.5, 0.75, 1]
    assert stream.frequency_curve.at(5) == 12025
    write_sound_group(tmp_path / "b.sms", group)
    assert read_sound_group(tmp_path / "b.sms") == group


def test_too_many_streams_are_refused(tmp_path):
    (tmp_path / "a.sms").write_text(f"Tr_SMS ( ScalabiltyGroup ( 5 Streams ( 1 {'Stream ( ) ' * 300}) ) )")
    with pytest.raises(ContentError, match="limit of 256 streams"):
        read_sound_group(tmp_path / "a.sms")


def test_a_waves_markers_come_from_its_cues_and_its_loops(tmp_path):
    file = tmp_path / "a.wav"
    soundfile.write(file, np.full((1001, 1), 0.5), 11025, "PCM_U8")
    loop = bytes(28) + struct.pack("<8I", 1, 0, 0, 0, 100, 900, 0, 0)
    cues = struct.pack("<I", 2) + b"".join(struct.pack("<II4sIII", 1, 0, b"data", 0, 0, at) for at in (500, 5000))
    file.write_bytes(
        file.read_bytes()
        + b"".join(struct.pack("<4sI", name, len(body)) + body for name, body in ((b"smpl", loop), (b"cue ", cues)))
    )
    wave = read_wave(file)
    assert (wave.rate_hz, wave.markers) == (11025, (100, 500, 900)) and wave.samples == approx(0.5, abs=0.01)


@given(at=st.integers(0, 299), byte=st.integers(0, 255), length=st.integers(0, 400))
def test_a_damaged_wave_is_read_or_refused(tmp_path_factory, at, byte, length):
    file = tmp_path_factory.getbasetemp() / "damaged.wav"
    write_wave(file, Wave(np.zeros((100, 1), np.float32), 8000, (10, 90)))
    data = bytearray(file.read_bytes())
    data[at] = byte
    file.write_bytes(data[:length])
    try:
        wave = read_wave(file)
    except ContentError:
        return
    assert len(wave.samples) and all(marker <= len(wave.samples) for marker in wave.markers)


def test_an_events_sound_is_read_written_and_called_for_once(tmp_path):
    text = """EventCategoryTime ( EventTypeTime ( ) ID ( 1 ) Activation_Level ( 1 ) Time ( 5 ) Outcomes (
        ORTSActivitySound ( ORTSActSoundFile ( "bells.wav" location ) ORTSSoundLocation ( 1 -1 10 20 30 ) ) ) )"""
    (event,) = events_of(parse_blocks(text, tmp_path))
    assert event.outcomes.sound == EventSound("bells.wav", Audience.LOCATION, (2058, 20, -2018))
    assert events_of(parse_blocks(event_block(event), tmp_path))[0].outcomes == event.outcomes
    watches = [Watch(event)]
    state = EventState.at_start(watches)
    for second in (4, 5, 6):
        fire_events(watches, state, Scene(second, (), None, (), None, {}, False), 100 + second)
    assert [(each.sound.file, each.clock_s) for each in state.sounds] == [("bells.wav", 105)]


def test_the_real_files_read_and_write_back(real_content, tmp_path):
    for file in real_content.rglob("*.sms"):
        write_sound_group(tmp_path / "a.sms", group := read_sound_group(file))
        assert read_sound_group(tmp_path / "a.sms") == group
    velaro, route = real_content / "TRAINS/TRAINSET/Velaro/sound", real_content / "ROUTES/Roztocze"
    assert len(read_sound_group(velaro / "ICE3eng.sms").streams) == 9
    assert read_wave(velaro / "x_ICE3_zugbremse.wav").markers == (5504, 7138, 9254, 11018, 11637)
    assert read_track_types(route / "ttype.dat")[3].outside == "poltr03_ex.sms"
    (region,) = read_tile_sounds(route / "WORLD/w-005215+014859.ws", (-5215, 14859)).regions
    assert region.track_type == 13 and region.position_m[0] == approx(-5215 * 2048 - 438.083)
