"""Issues a frame's draw calls from a kernel, so that their number costs no Python time and holds no GIL.

The kernel calls OpenGL through the addresses of its functions, which `gl_addresses` looks up in the current context.
OpenGL 3.3 cannot start a draw at a given instance, so the instance attributes are pointed there instead.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from common.arrays import U32, Records
from common.errors import FatalError
from common.kernels import array_type, entry_kernel, kernel
from viewer3d.gpu.layouts import INSTANCE_ATTRIBUTES, INSTANCE_FLOATS, STATE, VARIANT_BINDING
from viewer3d.scene import DRAW

FUNCTIONS = np.dtype(
    [
        ("glUseProgram", "i8"),
        ("glBindVertexArray", "i8"),
        ("glBindBuffer", "i8"),
        ("glActiveTexture", "i8"),
        ("glBindTexture", "i8"),
        ("glBindSampler", "i8"),
        ("glVertexAttribPointer", "i8"),
        ("glDrawElementsInstanced", "i8"),
        ("glEnable", "i8"),
        ("glDisable", "i8"),
        ("glDepthMask", "i8"),
        ("glBlendFunc", "i8"),
        ("glBindBufferBase", "i8"),
    ]
)

_TRIANGLES, _UNSIGNED_INT, _FLOAT = 0x0004, 0x1405, 0x1406
_TEXTURE_2D, _TEXTURE0, _ARRAY_BUFFER, _UNIFORM_BUFFER = 0x0DE1, 0x84C0, 0x8892, 0x8A11
_BLEND, _POLYGON_OFFSET_FILL, _SAMPLE_ALPHA_TO_COVERAGE = 0x0BE2, 0x8037, 0x809E


def gl_addresses(load: Callable[[str], int]) -> Records:
    addresses = {name: load(name) for name in FUNCTIONS.names or ()}
    if missing := [name for name, address in addresses.items() if not address]:
        raise FatalError(f"The graphics driver lacks {missing[0]}, which is part of OpenGL 3.3. Update the driver.")
    return np.array([tuple(addresses.values())], FUNCTIONS)


@intrinsic  # type: ignore[untyped-decorator]
def _call(_typing: Any, address: Any, arguments: Any) -> Any:
    """Calls a C function that returns nothing. Every argument is an integer or a pointer, and goes as a whole
    register or stack slot, of which the callee reads as much as it needs: true of every 64-bit calling convention
    for up to eight arguments."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        from llvmlite import ir

        words = [
            context.cast(builder, builder.extract_value(values[1], index), kind, types.int64)
            for index, kind in enumerate(signature.args[1])
        ]
        function_type = ir.FunctionType(ir.VoidType(), [word.type for word in words])
        builder.call(builder.inttoptr(values[0], function_type.as_pointer()), words)
        return context.get_dummy_value()

    return types.void(types.int64, arguments), generate


@kernel
def _switch(gl: Records, capability: int, on: np.uint32) -> None:
    _call(gl["glEnable"] if on else gl["glDisable"], (capability,))


@kernel
def _set_state(gl: Records, source: np.uint32, target: np.uint32, behind: np.uint32, by_coverage: np.uint32) -> None:
    _call(gl["glDepthMask"], (source == 0,))
    _switch(gl, _POLYGON_OFFSET_FILL, behind)
    _switch(gl, _SAMPLE_ALPHA_TO_COVERAGE, by_coverage)
    _switch(gl, _BLEND, source)
    if source:
        _call(gl["glBlendFunc"], (source, target))


@entry_kernel(
    (
        array_type(FUNCTIONS, readonly=True),
        array_type(STATE, readonly=True),
        array_type(np.dtype("u4"), readonly=True),
        array_type(np.dtype("u4"), readonly=True),
        array_type(DRAW, readonly=True),
        types.int64,
    )
)
def submit(
    functions: Records, states: Records, samplers: U32, variants: U32, draws: Records, instance_buffer: int
) -> None:
    """`states` is by surface, `samplers` by wrap, and `variants` names the buffer that holds each one's number.

    Leaves depth writing on, and blending and samplers off.
    """
    gl = functions[0]
    surface = variant = wrap = texture = detail = vertex_array = first_instance = -1
    _call(gl["glBindBuffer"], (_ARRAY_BUFFER, instance_buffer))
    _call(gl["glBindSampler"], (1, samplers[0]))
    _call(gl["glActiveTexture"], (_TEXTURE0,))
    for draw in draws:
        state = states[draw["surface"]]
        if not state["program"]:
            continue
        if draw["surface"] != surface:
            surface = draw["surface"]
            _call(gl["glUseProgram"], (state["program"],))
            _set_state(gl, state["source"], state["target"], state["behind"], state["by_coverage"])
        if draw["variant"] != variant:
            variant = draw["variant"]
            _call(gl["glBindBufferBase"], (_UNIFORM_BUFFER, VARIANT_BINDING, variants[variant]))
        if draw["wrap"] != wrap:
            wrap = draw["wrap"]
            _call(gl["glBindSampler"], (0, samplers[wrap]))
        if draw["detail"] and draw["detail"] != detail:
            detail = draw["detail"]
            _call(gl["glActiveTexture"], (_TEXTURE0 + 1,))
            _call(gl["glBindTexture"], (_TEXTURE_2D, detail))
            _call(gl["glActiveTexture"], (_TEXTURE0,))
        if draw["texture"] != texture:
            texture = draw["texture"]
            _call(gl["glBindTexture"], (_TEXTURE_2D, texture))
        if draw["vertex_array"] != vertex_array or draw["first_instance"] != first_instance:
            vertex_array, first_instance = draw["vertex_array"], draw["first_instance"]
            _call(gl["glBindVertexArray"], (vertex_array,))
            for location, floats, first in INSTANCE_ATTRIBUTES:
                offset = 4 * (first_instance * INSTANCE_FLOATS + first)
                _call(gl["glVertexAttribPointer"], (location, floats, _FLOAT, 0, 4 * INSTANCE_FLOATS, offset))
        _call(
            gl["glDrawElementsInstanced"],
            (_TRIANGLES, draw["indices"], _UNSIGNED_INT, draw["first_index"] * 4, draw["instances"]),
        )
    off = np.uint32(0)
    _set_state(gl, off, off, off, off)
    _call(gl["glBindVertexArray"], (0,))
    for unit in range(2):
        _call(gl["glBindSampler"], (unit, 0))
