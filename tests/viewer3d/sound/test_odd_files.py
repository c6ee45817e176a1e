"""No figure in a sound file, however absurd, and no wave, however short or cut off, stops the game or upsets OpenAL."""

import random

import numpy as np
import pytest
import soundfile

from tests.viewer3d.sound.listening import Listener, Staged, car, level, setting_of, sine, write

FIGURES = ("0", "0", "1", "1", "2", "8", "-1", "0.5", "40", "22050", "1e-300", "1e300", "-1e300", "1e999", "nan")
COMMANDS = """PlayOneShot StartLoop StartLoopRelease ReleaseLoopRelease ReleaseLoopReleaseWithJump EnableTrigger
    DisableTrigger SetStreamVolume"""
WAVES = {"a.wav": sine(300, 0.2), "b.wav": (sine(200, 0.1), (1, 17, 18)), "c.wav": sine(100)[:1]}


def odd_streams(seed):
    chance = random.Random(seed)

    def some(count=1):
        return " ".join(chance.choices(FIGURES, k=count))

    def trigger():
        files = " ".join(f"File ( {name}.wav -1 )" for name in chance.sample("abcde", chance.randrange(3)))
        kinds = (
            "Initial_Trigger (",
            f"Discrete_Trigger ( {some()}",
            f"Variable_Trigger ( Speed_{chance.choice(('Inc', 'Dec'))}_Past {some()}",
            f"Random_Trigger ( Delay_Min_Max ( {some(2)} ) Volume_Min_Max ( {some(2)} )",
            f"Dist_Travelled_Trigger ( Dist_Min_Max ( {some(2)} )",
        )
        return f"{chance.choice(kinds)} {chance.choice(COMMANDS.split())} ( {some()} {files} ) )"

    for _ in range(40):
        names = chance.sample(("VolumeCurve", "FrequencyCurve"), chance.randrange(3))
        curves = " ".join(f"{name} ( SpeedControlled CurvePoints ( {some(chance.randrange(9))} ) )" for name in names)
        triggers = " ".join(trigger() for _ in range(7))
        yield f"Stream ( Priority ( {some()} ) Volume ( {some()} ) Triggers ( 1 {triggers} ) {curves} )"


@pytest.mark.parametrize("seed", [0, 1])
def test_a_sound_file_of_absurd_figures_plays(tmp_path, demo_content, seed):
    route = tmp_path / "ROUTES" / "odd"
    write(route, "odd.sms", waves=WAVES)
    folder, streams = route / "SOUND", " ".join(odd_streams(seed))
    soundfile.write(folder / "d.wav", np.full((50, 6), 0.5), 384_000)
    (folder / "e.wav").write_bytes((folder / "a.wav").read_bytes()[:49])
    (folder / "odd.sms").write_text(f"Tr_SMS ( ScalabiltyGroup ( 5 {'Stereo ( )' * seed} Streams ( 1 {streams} ) ) )")
    world, heard = Staged(car("diesel", "odd.sms", file=route / "odd.eng")), []
    world.rides = True
    with Listener(setting_of(route, demo_content)) as listener:
        for world.speed_mps in (0, 3, 50, 0.2):
            world.doings = {"horn": world.speed_mps > 1}
            heard.append(listener.hear(world, 0.4))
    assert level(heard[0]) > 0.001
    assert abs(np.array(heard)).max() <= 1.01
