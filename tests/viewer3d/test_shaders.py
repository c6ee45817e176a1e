"""The shaders against Khronos's reference compiler, which is stricter than Mesa, and the layout of their uniforms."""

import ctypes
import shutil
import subprocess

import pytest

from common.settings import Preset
from viewer3d.gpu.cab_painter import CabPainter
from viewer3d.gpu.opengl import gl
from viewer3d.gpu.programs import Programs, source
from viewer3d.gpu.surfaces import shaders_for
from viewer3d.graphics import PRESETS
from viewer3d.model import Surface
from viewer3d.world import Shading


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="glslangValidator is not installed")
@pytest.mark.parametrize("preset", [Preset.LOW, Preset.HIGH])
def test_every_variant_is_valid_glsl_330(tmp_path, preset):
    shadings = [each for each in Shading if (each >= Shading.PER_PIXEL) == (preset == Preset.HIGH)]
    programs = {shaders_for(surface, shading) for surface in Surface for shading in shadings} - {()}
    for name, *variants in programs | {("sky",), ("bodies",), ("drops",), ("sprite",)}:
        for stage in ("vert", "frag"):
            text = source(f"{name}.{stage}", PRESETS[preset], *variants)
            (tmp_path / "-".join([name, *variants, f".{stage}"])).write_text(text)
    result = subprocess.run(["glslangValidator", *tmp_path.iterdir()], capture_output=True, text=True, check=False)
    assert (result.returncode, "ERROR" in result.stdout, "WARNING" in result.stdout) == (0, False, False), result.stdout


def test_the_block_of_uniforms_is_laid_out_as_the_driver_has_it(studio):
    studio.picture()
    layout, program = studio.world.scenery.uniforms.dtype, Programs(studio.screen.ctx, studio.graphics)("sky")
    assert program["Frame"].size == layout.itemsize
    for name, (_, offset) in layout.fields.items():
        index, found, text = ctypes.c_uint(), ctypes.c_int(), ctypes.create_string_buffer(name.encode())
        gl.glGetUniformIndices(program.glo, 1, ctypes.pointer(ctypes.cast(text, ctypes.POINTER(ctypes.c_char))), index)
        gl.glGetActiveUniformsiv(program.glo, 1, index, gl.GL_UNIFORM_OFFSET, found)
        assert (name, found.value) == (name, offset)


def test_the_cab_s_shaders_are_set_up_with_no_opengl_error(studio):
    CabPainter(studio.screen.ctx)
    assert studio.screen.ctx.error == "GL_NO_ERROR"
