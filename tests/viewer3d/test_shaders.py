"""The shaders against Khronos's reference compiler, which is stricter than Mesa, and the layout of their uniforms."""

import ctypes
import re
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

needs_glslang = pytest.mark.skipif(not shutil.which("glslangValidator"), reason="glslangValidator is not installed")


@pytest.fixture(params=[Preset.LOW, Preset.HIGH])
def sources(request, tmp_path):
    """The vertex and the fragment file of each program of a preset."""
    shadings = [each for each in Shading if (each >= Shading.PER_PIXEL) == (request.param == Preset.HIGH)]
    programs, files = {shaders_for(surface, shading) for surface in Surface for shading in shadings} - {()}, []
    for name, *variants in sorted(programs | {("sky",), ("bodies",), ("drops",), ("sprite",), ("blank",)}):
        for stage in ("vert", "frag"):
            files.append(tmp_path / "-".join([name, *variants, f".{stage}"]))
            files[-1].write_text(source(f"{name}.{stage}", PRESETS[request.param], *variants))
    return files


@needs_glslang
def test_every_variant_is_valid_glsl_330(sources):
    result = subprocess.run(["glslangValidator", *sources], capture_output=True, text=True, check=False)
    assert (result.returncode, "ERROR" in result.stdout, "WARNING" in result.stdout) == (0, False, False), result.stdout


@needs_glslang
def test_each_input_of_a_fragment_shader_is_an_output_of_its_vertex_shader(sources):
    """Mesa lets off one whose value comes to nothing. The specification does not."""
    text = subprocess.run(["glslangValidator", "-E", *sources], capture_output=True, text=True, check=True).stdout
    stages = text.split("#version")[1:]
    assert len(stages) == len(sources)
    for file, vertex, fragment in zip(sources[::2], stages[::2], stages[1::2], strict=True):
        given, taken = (
            set(re.findall(rf"^ *(flat )?{way} (\w+) (\w+) *;", stage, re.MULTILINE))
            for way, stage in (("out", vertex), ("in", fragment))
        )
        assert taken <= given, file.name
        assert given or file.name.startswith("blank"), file.name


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
