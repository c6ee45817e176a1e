"""Writes the airlines' shapes and textures, and their engines' sounds, for which `Variable1` is the thrust."""

from pathlib import Path

import numpy as np
from PIL import Image

from common.arrays import F64
from common.careers import LIVERIES
from demo.airline import airports
from demo.airline.aircraft import aircraft
from demo.airline.plans import AIRCRAFT, AIRPORTS, FOLDER, LIVERY_TEXTURE
from demo.art.noise import clouds, picture, ramp, seeded, shade
from demo.folder import save_model, save_texture
from demo.sounds.streams import Shelf, always, curve, pitch
from demo.sounds.synthesis import noise, times, tone, wander
from msts.sound import Camera, SoundGroup, Variable, write_sound_group

_HEARD_M, _LOOP_S = 4000.0, 3.0


def write_airline(root: Path) -> None:
    folder = root / FOLDER
    for plan in AIRCRAFT:
        save_model(folder / plan.file, folder, aircraft(plan))
    for field in AIRPORTS:
        save_model(folder / field.file, folder, airports.airport(field))
    for number, colour in enumerate(LIVERIES):
        save_texture(folder / LIVERY_TEXTURE.replace("0", str(number)), Image.new("RGB", (8, 8), colour))
    for name, image in _surfaces().items():
        save_texture(folder / name, image)
    _write_sounds(root / "SOUND")


def _surfaces() -> dict[str, Image.Image]:
    down, across = np.mgrid[:128, :128]
    wear, slabs = clouds("paving", 128, 60, 1, 0.6), np.kron(seeded("slabs").normal(size=(8, 8)), np.ones((16, 16)))
    is_joint, is_frame = (down % 16 == 0) | (across % 16 == 0), (down % 64 < 7) | (across % 32 < 2)
    panes = np.kron(seeded("panes").normal(size=(2, 4)), np.ones((64, 32)))
    glass = shade((74, 112, 138), 0.7 + 0.5 * (down % 64) / 64 + 0.08 * panes)
    flooded = ramp(across, 8, 100) * ramp(across, 127, 118)
    return {
        airports.ASPHALT_TEXTURE: picture(shade((84, 86, 90), 1 + 0.04 * wear)),
        airports.CONCRETE_TEXTURE: picture(shade((168, 166, 158), 1 + 0.025 * wear + 0.02 * slabs - 0.1 * is_joint)),
        airports.GLAZING_TEXTURE: picture(np.where(is_frame[..., None], (214, 218, 222), glass)),
        airports.LIT_TEXTURE: picture(shade((255, 220, 156), np.where(is_frame, 0.15, 0.85 + 0.1 * panes))),
        airports.POOL_TEXTURE: picture(shade((120, 102, 72), flooded * (0.85 - 0.15 * np.cos(down * np.pi / 32)))),
        airports.CLADDING_TEXTURE: picture(shade((196, 202, 206), 1 + 0.02 * wear - 0.12 * (across % 8 < 2))),
    }


def _write_sounds(folder: Path) -> None:
    shelf, thrust = Shelf(folder), Variable.VARIABLE1
    whine, roar = shelf.keep("turbine", _whine()), shelf.keep("jet", _roar())
    starts, rises = curve(thrust, (0, 0), (0.15, 1)), curve(thrust, (0, 0), (0.2, 0.15), (0.5, 0.5), (1, 1))
    spools = pitch(thrust, (0, 0.3), (0.15, 0.8), (1, 1.25))
    engines = {
        "jet": (always(whine, 0.4, starts, pitched=spools), always(roar, 1.0, rises)),
        "turboprop": (
            always(whine, 0.25, starts, pitched=spools),
            always(shelf.keep("propellers", _drone()), 1.0, curve(thrust, (0, 0), (0.2, 0.4), (1, 1)), pitched=spools),
            always(roar, 0.25, rises),
        ),
    }
    for name, streams in engines.items():
        write_sound_group(folder / f"footplate_{name}.sms", SoundGroup(streams, frozenset(Camera), _HEARD_M, _HEARD_M))


def _whine() -> F64:
    blades = tone(2300 * (1 + 0.003 * wander(_LOOP_S, 201, 2)), (1, 0.35))
    return 0.5 * blades + noise(_LOOP_S, 202, (2400, 0.25, 1.0), (900, 1.6, 0.9))


def _roar() -> F64:
    return noise(_LOOP_S, 203, (110, 1.3, 1.0), (520, 1.5, 0.8)) * (1 + 0.2 * wander(_LOOP_S, 204, 7))


def _drone() -> F64:
    """Two propellers, not quite in step, beat against each other."""
    steady, harmonics = np.ones_like(times(_LOOP_S)), (1, 0.8, 0.55, 0.4, 0.3, 0.2, 0.12, 0.08)
    return (
        tone(96 * steady, harmonics) + 0.7 * tone(96.7 * steady, harmonics) + 0.5 * noise(_LOOP_S, 205, (400, 1.5, 1))
    )
