"""Shapes for tests: one typed as an exporter writes it, and any `Node` spelt as text."""

from msts.binary_blocks import INDICES, Run, spelt_out
from msts.block_writer import block, hex32
from msts.container import write_text
from msts.shape import read_shape
from msts.shape_writer import GRAMMAR

WAGON = """
shape (
 shape_header ( 00000000 00000000 )
 volumes ( 1 vol_sphere ( vector ( 0 1 0 ) 7.5 ) )
 shader_names ( 2 named_shader ( TexDiff ) named_shader ( BlendATex ) )
 texture_filter_names ( 1 named_filter_mode ( MipLinear ) )
 points ( 4 point ( 0 0 0 ) point ( 0 1 0 ) point ( 1 1 0 ) point ( 1 0 2.5e-001 ) )
 uv_points ( 2 uv_point ( 0 1 ) uv_point ( 0.5 0.25 ) )
 normals ( 2 vector ( 0 0 -1 ) vector ( 3 0 4 ) )
 sort_vectors ( 1 vector ( 0 0 0 ) )
 colours ( 0 )
 matrices ( 3
  matrix MAIN ( 1 0 0 0 1 0 0 0 1 9 9 9 )
  matrix BOGIE1_front ( 0 0 -1 0 1 0 1 0 0 0 0.5 4 )
  matrix WHEELS11 ( 1 0 0 0 1 0 0 0 1 0 0 1 )
 )
 images ( 2 image ( body.ace ) image ( "glass pane.ace" ) )
 textures ( 2 texture ( 1 0 -3 ff000000 ) texture ( 0 0 0 ff000000 ) )
 light_materials ( 0 )
 light_model_cfgs ( 2
  light_model_cfg ( 00000000 uv_ops ( 1 uv_op_copy ( 1 0 ) ) )
  light_model_cfg ( 00000000 uv_ops ( 1 uv_op_reflectmapfull ( 3 ) ) )
 )
 vtx_states ( 2 vtx_state ( 00000000 0 -5 0 00000002 ) vtx_state ( 00000000 2 -10 1 00000002 ) )
 prim_states ( 3
  prim_state body ( 00000000 0 tex_idxs ( 1 1 ) 0 0 0 0 1 )
  prim_state ( 00000000 1 tex_idxs ( 2 0 1 ) 0 1 1 0 1 )
  prim_state bare ( 00000000 0 tex_idxs ( 0 ) 0 0 )
 )
 lod_controls ( 1 lod_control ( distance_levels_header ( 0 ) distance_levels ( 1 distance_level (
  distance_level_header ( dlevel_selection ( 700 ) hierarchy ( 3 -1 0 1 ) )
  sub_objects ( 2
   sub_object (
    vertices ( 4
     vertex ( 00000000 0 0 ffffffff ff000000 vertex_uvs ( 1 0 ) )
     vertex ( 0000000a 1 0 ff969696 00808080 vertex_uvs ( 2 1 0 ) )
     vertex ( 00000000 2 0 ffffffff ff000000 vertex_uvs ( 0 ) )
     vertex ( 00000000 3 1 ffffffff ff000000 vertex_uvs ( 1 1 ) )
    )
    primitives ( 4
     indexed_trilist ( vertex_idxs ( 3 0 1 2 ) normal_idxs ( 1 0 3 ) flags ( 1 00000000 ) )
     prim_state_idx ( 1 )
     indexed_trilist ( vertex_idxs ( 0 ) normal_idxs ( 0 ) flags ( 0 ) )
     indexed_trilist ( vertex_idxs ( 6 0 2 3 3 2 1 ) normal_idxs ( 2 0 3 0 3 ) flags ( 2 00000000 00000000 ) )
    )
   )
   sub_object (
    vertices ( 3
     vertex ( 00000000 3 0 ffffffff ff000000 vertex_uvs ( 0 ) )
     vertex ( 00000000 2 0 ffffffff ff000000 vertex_uvs ( 0 ) )
     vertex ( 00000000 1 0 ffffffff ff000000 vertex_uvs ( 0 ) )
    )
    primitives ( 2 prim_state_idx ( 2 ) indexed_trilist ( vertex_idxs ( 3 2 1 0 ) ) )
   )
  )
 ) ) ) )
 animations ( 1 animation ( 8 30 anim_nodes ( 3
  anim_node WHEELS11 ( controllers ( 0 ) )
  anim_node BOGIE1_front ( controllers ( 0 ) )
  anim_node MAIN ( controllers ( 2
   tcb_rot ( 2 tcb_key ( 4 2 0 0 0 0 0 0 0 0 ) slerp_rot ( 0 0 0 0 1 ) )
   linear_pos ( 1 linear_key ( 0 0 0 1 ) )
  ) )
 ) ) )
)
"""


def read_wagon(folder, *changes):
    """With each old piece of text among `changes` replaced by the new one after it."""
    text = WAGON
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    write_text(folder / "wagon.s", "s1", text)
    return read_shape(folder / "wagon.s")


def as_text(node):
    layout = GRAMMAR.layouts[node.name]
    if isinstance(layout, Run):
        return block(node.name, len(node.rows), [_item(layout.item, row) for row in node.rows])
    if layout in (INDICES, "u#"):
        return block(node.name, node.values or len(node.rows), node.rows)
    values, children, items = list(node.values), list(node.children), []
    for letter in spelt_out(layout, len(values) + len(children)):
        if letter == "n":
            items.append(len(values) + len(children))
        elif letter == "." and children:
            items.append(as_text(children.pop(0)))
        elif letter != "." and values:
            items.append(hex32(values.pop(0)) if letter == "h" else values.pop(0))
    return block(node.name, items, label=node.label)


def _item(name, row):
    if name != "vertex":
        return block(name, row)
    return block(name, hex32(0), row[:2], hex32(0xFFFFFFFF), hex32(0xFF000000), block("vertex_uvs", 1, row[2]))
