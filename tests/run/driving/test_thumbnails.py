"""The picture that a save carries."""

import io

import numpy as np
from PIL import Image

from common.save_files import SUFFIX, Header, list_saves, read_save_file, saves_folder, write_save_file
from run.driving.thumbnails import Thumbnails
from viewer3d.gpu.opengl import offscreen_context


def test_it_is_the_upright_middle_of_the_frame_that_followed_the_asking():
    ctx = offscreen_context()
    thumbnails, target = Thumbnails(ctx), ctx.simple_framebuffer((640, 180))
    asked = thumbnails.ask()
    target.clear(0, 1, 0)
    target.clear(1, 0, 0, viewport=(160, 90, 320, 90))
    target.clear(0, 0, 1, viewport=(160, 0, 320, 90))
    for _ in range(3):
        thumbnails.serve(target)
        target.clear()
    pixels = np.asarray(Image.open(io.BytesIO(asked())))
    assert (pixels[[10, 10, -10, -10], [10, -10, 10, -10]] > 128).tolist() == [[1, 0, 0]] * 2 + [[0, 0, 1]] * 2
    ctx.release()


def test_a_picture_too_large_for_the_header_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    write_save_file(
        file := saves_folder() / f"a{SUFFIX}", Header("Vale", "Goods", 0, 0, thumbnail=bytes(60_000)), b"run"
    )
    assert (list_saves(), read_save_file(file)) == ([(file, Header("Vale", "Goods", 0, 0))], b"run")
