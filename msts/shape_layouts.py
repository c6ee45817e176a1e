"""The blocks of a shape file, in the letters of `msts.binary_blocks`. Text and binary files have the same ones."""

import struct

from msts.binary_blocks import INDICES, Layout, Run, block_bytes

_VERTEX = struct.pack("<5I", 0, 0, 0, 0xFFFFFFFF, 0xFF000000) + block_bytes("vertex_uvs", struct.pack("<2I", 1, 0))

_LISTS = (
    "volumes shader_names matrices images textures light_model_cfgs uv_ops vtx_states prim_states lod_controls "
    "distance_levels sub_objects primitives animations anim_nodes controllers tcb_rot tcb_pos linear_pos"
)
_UV_OPS = (
    "uv_op_share uv_op_copy uv_op_uniformscale uv_op_nonuniformscale uv_op_transform uv_op_reflectmap "
    "uv_op_reflectmapfull uv_op_spheremap uv_op_spheremapfull uv_op_specularmap uv_op_embossbump uv_op_diffusemap"
)

DRAWN: dict[str, Layout] = {
    **dict.fromkeys(_LISTS.split(), "n.*"),
    **dict.fromkeys(_UV_OPS.split(), "uu"),  # address mode, uv set
    "shape": ".*",
    "vol_sphere": ".f",
    "named_shader": "s",
    "points": Run("point", "<f4", (0, 4, 8)),
    "uv_points": Run("uv_point", "<f4", (0, 4)),
    "normals": Run("vector", "<f4", (0, 4, 8)),
    "matrix": "ffffffffffff",  # the images of X, Y and Z, then the translation
    "image": "s",
    "texture": "uufh",  # image, filter, mip bias, border colour
    "light_model_cfg": "h.",
    "vtx_state": "huiuh",  # flags, matrix, light material, light_model_cfg, flags
    "prim_state": "hu.fiuuu",  # flags, shader, z bias, vtx_state, alpha test, light_model_cfg, z mode
    "tex_idxs": "nu*",
    "lod_control": ".*",
    "distance_level": ".*",
    "distance_level_header": ".*",
    "dlevel_selection": "f",
    "hierarchy": "ni*",
    "sub_object": ".*",
    "vertices": Run("vertex", "<u4", (4, 8, 33), _VERTEX, "vertex_uvs"),  # point, normal, first uv_point
    "prim_state_idx": "u",
    "indexed_trilist": ".",
    "vertex_idxs": INDICES,
    "animation": "uu.",  # frames, frames per second
    "anim_node": ".*",
    "slerp_rot": "uffff",
    "tcb_key": "uffff",
    "linear_key": "ufff",
}
"""What drawing needs. The reader skips the rest unread."""

UNDRAWN: dict[str, Layout] = {
    **dict.fromkeys(("texture_filter_names", "sort_vectors", "colours", "light_materials"), "n.*"),
    "shape_header": "hh",
    "vector": "fff",
    "named_filter_mode": "s",
    "distance_levels_header": "u",
    "sub_object_header": "hiihh...u",
    "geometry_info": "uuuuuuuuuu..",
    "geometry_nodes": "n.*",
    "geometry_node": "uuuuu.",
    "cullable_prims": "uuu",
    "geometry_node_map": "ni*",
    "subobject_shaders": "nu*",
    "subobject_light_cfgs": "nu*",
    "vertex_sets": "n.*",
    "vertex_set": "uuu",
    "indexed_trilist": "...",
    "normal_idxs": "u#",
    "flags": INDICES,
}
"""What other programs expect of a file as well."""
