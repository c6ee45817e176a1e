"""The cross-section that a route sweeps along its generated track: `TrackProfiles/TrProfile.xml` or `.stf`.

    TrProfile ( LODMethod ChordSpan PitchControl PitchControlScalar
      LOD* ( CutoffRadius
        LODItem* ( TexName ShaderName LightModelName AlphaTestMode TexAddrModeName ESD_Alternative_Texture
                   MipMapLevelOfDetailBias  Polyline* ( DeltaTexCoord  Vertex* ( Position Normal TexCoord ) ) ) ) )

The XML has the same names, with elements for the starred ones and attributes for the rest.
"""

from pathlib import Path
from xml.parsers import expat

import msgspec
import numpy as np

from common.arrays import F32, frozen
from common.errors import ContentError
from msts.block_columns import Blocks
from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, parse_blocks, read_root, root_of
from msts.container import read_bytes
from msts.lookup import find_file
from msts.material import Address, Lighting, Material, blend_and_lit, shader_name

MAX_VERTICES = 10_000
"""In all, since each is repeated at every step along the track."""

_LARGEST = 1e6
_LIGHT_MODELS = {
    Lighting.NORMAL: "OptSpecular0",
    Lighting.SHINY: "OptSpecular25",
    Lighting.GLOSSY: "OptSpecular750",
    Lighting.FULL_BRIGHT: "OptFullBright",
    Lighting.VEGETATION: "Cruciform",
    Lighting.HALF_BRIGHT: "OptHalfBright",
    Lighting.DARK_SHADE: "DarkShade",
}
_LIGHTINGS = {name.lower(): each for each, name in _LIGHT_MODELS.items()} | {"cruciformlong": Lighting.VEGETATION}


class Polyline(msgspec.Struct, frozen=True):
    """Two or more vertices: `positions` (n, 2) right of and above the line, `normals` (n, 3) and `uvs` (n, 2).

    Looking along the track, a line drawn from left to right faces up. `uv_per_m` is added to `uvs` along the track.
    """

    positions: F32
    normals: F32
    uvs: F32
    uv_per_m: tuple[float, float]


class ProfileItem(msgspec.Struct, frozen=True):
    material: Material
    polylines: tuple[Polyline, ...]
    texture_variants: int = 0
    """The bits of `msts.texture_variants`."""


class ProfileLevel(msgspec.Struct, frozen=True):
    distance_m: float
    items: tuple[ProfileItem, ...]


class TrackProfile(msgspec.Struct, frozen=True):
    """`levels` are nearest first. If `additive`, every level that reaches the viewer is drawn, else only the first."""

    levels: tuple[ProfileLevel, ...]
    additive: bool = True
    chord_span_deg: float = 1.0
    """The most that a curve may turn in one step."""
    chord_length_m: float | None = 10.0
    """The longest step on a curve, if there is a limit."""


def find_track_profile(route: Path) -> Path | None:
    return find_file(route, "TrackProfiles/TrProfile.xml") or find_file(route, "TrackProfiles/TrProfile.stf")


def read_track_profile(file: Path) -> TrackProfile:
    is_xml = file.suffix.lower() == ".xml"
    root = root_of(parse_blocks(_xml_as_blocks(file), file), "TrProfile") if is_xml else read_root(file, "TrProfile")
    if len(Blocks.of(root).all("LOD").all("LODItem").all("Polyline").all("Vertex")) > MAX_VERTICES:
        raise root.error(f"the profile has more than the limit of {MAX_VERTICES:,} vertices")
    levels = [
        ProfileLevel(_positive(level["CutoffRadius"], 2000.0), items)
        for level in root.all("LOD")
        if (items := tuple(item for item in map(_item, level.all("LODItem")) if item.polylines))
    ]
    if not levels:
        raise root.error("the profile has nothing to draw")
    return TrackProfile(
        tuple(sorted(levels, key=lambda level: level.distance_m)),
        root["LODMethod"].text().lower() != "completereplacement",
        _positive(root["ChordSpan"], 1.0),
        _positive(root["PitchControlScalar"], 10.0) if root["PitchControl"].text().lower() == "chordlength" else None,
    )


def _positive(field: Block, default: float) -> float:
    number = field.number(default=default)
    if number < 0.01:
        field.warn(f"{field.name} is {number:g}, which is too small; using {default:g}")
        return default
    return number


def _item(item: Block) -> ProfileItem:
    material = Material(
        item["TexName"].phrase().strip() or None,
        *blend_and_lit(item["ShaderName"].text()),
        item["AlphaTestMode"].integer() == 1,
        _LIGHTINGS.get(item["LightModelName"].text().lower(), Lighting.NORMAL),
        Address.__members__.get(item["TexAddrModeName"].text().upper(), Address.WRAP),
        item["MipMapLevelOfDetailBias"].number(),
    )
    polylines = tuple(_polyline(line) for line in item.all("Polyline") if len(line.all("Vertex")) >= 2)
    return ProfileItem(material, polylines, item["ESD_Alternative_Texture"].integer() & 0xFFFFFFFF)


def _polyline(line: Block) -> Polyline:
    fields = (("Position", 2), ("Normal", 3), ("TexCoord", 2))
    rows = [[vertex[name].number(i) for name, count in fields for i in range(count)] for vertex in line.all("Vertex")]
    positions, normals, uvs = np.split(np.clip(rows, -_LARGEST, _LARGEST), (2, 5), axis=1)
    normals[np.linalg.norm(normals, axis=1) < 1e-9] = 0, 1, 0
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    positions, normals, uvs = (frozen(array.astype(np.float32)) for array in (positions, normals, uvs))
    u_per_m, v_per_m = np.clip([line["DeltaTexCoord"].number(i) for i in range(2)], -_LARGEST, _LARGEST).tolist()
    return Polyline(positions, normals, uvs, (u_per_m, v_per_m))


def _xml_as_blocks(file: Path) -> str:
    """The same profile in the syntax of an `.stf`, each element on its own line so that warnings cite the right one."""
    parser, line = expat.ParserCreate(), 1
    pieces: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal line
        fields = (block(key, text if key == "TexName" else text.split()) for key, text in attributes.items())
        pieces.extend(("\n" * (parser.CurrentLineNumber - line), name, "(", *fields))
        line = parser.CurrentLineNumber

    def refuse_entity(*_: object) -> None:
        raise ContentError(file, "the XML declares an entity, which is not supported", parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    parser.EndElementHandler = lambda _: pieces.append(")")
    try:
        parser.Parse(read_bytes(file), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise ContentError(file, f"the XML is malformed ({error})", parser.CurrentLineNumber) from error
    return " ".join(pieces)


def write_track_profile(file: Path, profile: TrackProfile) -> None:
    """As an `.stf`."""
    fields = (
        block("LODMethod", "ComponentAdditive" if profile.additive else "CompleteReplacement"),
        block("ChordSpan", profile.chord_span_deg),
        block("PitchControl", "ChordLength" if profile.chord_length_m else "None"),
        block("PitchControlScalar", profile.chord_length_m or 0),
    )
    levels = [
        block("LOD", block("CutoffRadius", level.distance_m), [_item_block(item) for item in level.items])
        for level in profile.levels
    ]
    write_blocks(file, "p0", block("TrProfile", fields, levels))


def _item_block(item: ProfileItem) -> Written:
    material = item.material
    return block(
        "LODItem",
        block("TexName", material.texture or ""),
        block("ShaderName", shader_name(material)),
        block("LightModelName", _LIGHT_MODELS[material.lighting]),
        block("AlphaTestMode", material.alpha_test),
        block("TexAddrModeName", material.address.name.title()),
        block("ESD_Alternative_Texture", item.texture_variants),
        block("MipMapLevelOfDetailBias", material.mip_bias),
        [_polyline_block(line) for line in item.polylines],
    )


def _polyline_block(line: Polyline) -> Written:
    vertices = [
        block("Vertex", block("Position", position), block("Normal", normal), block("TexCoord", uv))
        for position, normal, uv in zip(line.positions, line.normals, line.uvs, strict=True)
    ]
    return block("Polyline", block("DeltaTexCoord", line.uv_per_m), vertices)
