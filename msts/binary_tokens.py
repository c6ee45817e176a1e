"""The numbers that stand for block names in binary files, as the first four bytes of a block hold them.

The low half is the token and the high half its space: 0 for shapes and terrain, 4 for world files. Names are in lower
case.
"""

_WORLD_SPACE = 4 << 16

# fmt: off
_CORE = {
    "point": 2, "vector": 3, "normals": 5, "normal_idxs": 6, "points": 7, "uv_point": 8, "uv_points": 9, "colour": 10,
    "colours": 11, "image": 13, "images": 14, "texture": 15, "textures": 16, "light_material": 17,
    "light_materials": 18, "linear_key": 19, "tcb_key": 20, "linear_pos": 21, "tcb_pos": 22, "slerp_rot": 23,
    "tcb_rot": 24, "controllers": 25, "anim_node": 26, "anim_nodes": 27, "animation": 28, "animations": 29,
    "lod_controls": 31, "lod_control": 32, "distance_levels_header": 33, "distance_level_header": 34,
    "dlevel_selection": 35, "distance_levels": 36, "distance_level": 37, "sub_objects": 38, "sub_object": 39,
    "sub_object_header": 40, "geometry_info": 41, "geometry_nodes": 42, "geometry_node": 43, "geometry_node_map": 44,
    "cullable_prims": 45, "vtx_state": 46, "vtx_states": 47, "vertex": 48, "vertex_uvs": 49, "vertices": 50,
    "vertex_set": 51, "vertex_sets": 52, "primitives": 53, "prim_state": 54, "prim_states": 55, "prim_state_idx": 56,
    "indexed_trilist": 60, "tex_idxs": 61, "vertex_idxs": 63, "flags": 64, "matrix": 65, "matrices": 66,
    "hierarchy": 67, "volumes": 68, "vol_sphere": 69, "shape_header": 70, "shape": 71, "shader_names": 72,
    "texture_filter_names": 74, "sort_vectors": 76, "light_model_cfgs": 79, "light_model_cfg": 80, "uv_ops": 81,
    "uv_op_share": 83, "uv_op_copy": 84, "uv_op_uniformscale": 85, "uv_op_nonuniformscale": 87, "uv_op_transform": 89,
    "uv_op_reflectmap": 92, "uv_op_reflectmapfull": 93, "uv_op_spheremap": 94, "uv_op_spheremapfull": 95,
    "uv_op_specularmap": 96, "uv_op_embossbump": 97, "subobject_shaders": 104, "subobject_light_cfgs": 105,
    "named_filter_mode": 125, "named_shader": 129, "terrain": 136, "terrain_samples": 139, "terrain_nsamples": 140,
    "terrain_sample_rotation": 141, "terrain_sample_floor": 142, "terrain_sample_scale": 143,
    "terrain_sample_size": 144, "terrain_sample_fbuffer": 145, "terrain_sample_ybuffer": 146, "terrain_shaders": 151,
    "terrain_shader": 152, "terrain_texslots": 153, "terrain_texslot": 154, "terrain_uvcalcs": 155,
    "terrain_uvcalc": 156, "terrain_patches": 157, "terrain_patchsets": 158, "terrain_patchset": 159,
    "terrain_patchset_distance": 160, "terrain_patchset_npatches": 161, "terrain_patchset_patches": 163,
    "terrain_patchset_patch": 164, "uv_op_diffusemap": 249, "terrain_water_height_offset": 251,
}
_WORLD = {
    "static": 3, "trackobj": 5, "dyntrack": 6, "forest": 8, "collideobject": 11, "signal": 17, "gantry": 56,
    "carspawner": 57, "pickup": 59, "platform": 60, "siding": 61, "levelcr": 62, "transfer": 63, "speedpost": 64,
    "hazard": 65, "tr_worldfile": 75, "tr_watermark": 76, "filename": 95, "position": 97, "direction": 98,
    "maxvisdistance": 99, "quality": 100, "staticdetaillevel": 101, "staticflags": 104, "collideflags": 105,
    "collidefunction": 106, "uid": 108, "tracksections": 109, "tracksection": 110, "sectionidx": 119,
    "sectioncurve": 120, "jnodeposn": 124, "signalsubobj": 158, "signalunits": 186, "signalunit": 187,
    "elevation": 193, "population": 200, "area": 201, "scalerange": 203, "startposition": 204, "endposition": 205,
    "starttype": 206, "endtype": 207, "startdirection": 277, "enddirection": 278, "viewdbsphere": 279, "radius": 280,
    "nodirlight": 281, "vdbid": 283, "vdbidcount": 284, "matrix3x3": 298, "tritemid": 622, "qdirection": 645,
    "config": 791, "platformdata": 807, "speedrange": 811, "pickuptype": 812, "pickupanimdata": 813,
    "pickupcapacity": 814, "carfrequency": 816, "caravspeed": 817, "sidingdata": 820, "levelcrparameters": 822,
    "levelcrdata": 823, "levelcrtiming": 824, "speed_sign_shape": 831, "speed_digit_tex": 834, "speed_text_size": 839,
    "width": 852, "height": 853, "treetexture": 854, "treesize": 855, "crashprobability": 1231,
}
# fmt: on

TOKENS = _CORE | {name: _WORLD_SPACE + token for name, token in _WORLD.items()}
