"""The fixed scene of the reference pictures, and the views of it. To remake the pictures, after looking at why they
differ: `python -m tests.viewer3d.references`."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from common.conditions import Weather
from common.settings import Preset
from msts.material import Lighting
from tests.viewer3d.studio import EYE, LEVEL, Studio, sheet
from viewer3d.model import Surface
from viewer3d.things import BEAM, Things

SIZE = (160, 90)
VIEWS = {
    "day": {"hour": 15, "cloud": 0.3},
    "dusk": {"heading_deg": -35, "hour": 19.6, "cloud": 0.3},
    "night": {"hour": 23.5, "things": Things(beams=[np.array([(EYE, (0, -0.1, 1), (1, 0.9, 0.7), 0.2, 200)], BEAM)])},
    "rain": {"weather": Weather.RAIN},
    "snow": {"weather": Weather.SNOW, "lying": 1.0, "visibility_m": 400},
}
_WEST = [(0, 0, 1), (0, 1, 0), (-1, 0, 0)]


def reference_file(preset):
    return Path(__file__).parent / "pictures" / f"{preset}.png"


def pictures(demo, preset, folder):
    """Of a field by a lake, with a house and three trees: one view above another."""
    studio = Studio(demo, preset, SIZE)
    studio.clear(folder)
    across, down = np.meshgrid(*[np.linspace(-1, 1, 16)] * 2)
    is_tree = (np.hypot(across, down + 0.3) < 0.7) | (np.abs(across) < 0.1)
    studio.texture("tree.ace", np.where(is_tree[..., None], (50, 95, 40, 255), 0), texels=2)
    studio.texture("grass.ace", np.tile([[(85, 120, 55, 255), (105, 125, 60, 255)]], (1, 16, 1)), texels=2)
    studio.texture("brick.ace", [[(165, 90, 65, 255)]])
    studio.texture("lamp.ace", [[(250, 215, 130, 255)]])
    studio.put_model(sheet("grass.ace", Surface.TERRAIN, 300, 24), (288, -4, 200), turn=LEVEL)
    studio.put_model(sheet("grass.ace", Surface.WATER, 2000, 16), (0, -5, 0), turn=LEVEL)
    studio.put("brick.ace", (11, 0, 26), size_m=4, lit=True)
    studio.put("brick.ace", (7, 0, 30), turn=_WEST, size_m=4, lit=True, lighting=Lighting.SHINY)
    studio.put("lamp.ace", (11, 0, 25.9))
    trees = (-4, 0, 24), (-9, 0, 45), (3, 0, 90)
    studio.put("tree.ace", *trees, size_m=4, lit=True, alpha_test=True, lighting=Lighting.VEGETATION)
    views = np.concatenate([studio.picture(**view) for view in VIEWS.values()])
    studio.screen.close()
    return views


if __name__ == "__main__":
    from demo.install import demo_folder

    for each in (Preset.LOW, Preset.HIGH):
        with tempfile.TemporaryDirectory() as scratch:
            Image.fromarray(np.uint8(pictures(demo_folder(), each, Path(scratch)))).save(
                reference_file(each), optimize=True
            )
