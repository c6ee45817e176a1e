"""Binary world files, spelt out as the text that says the same, so that one reader serves both."""

from pathlib import Path

from msts.binary_blocks import Grammar, Node
from msts.block_writer import quote
from msts.container import SUB_HEADER_BYTES

_BY_LAYOUT = {
    ".*": "tr_worldfile static trackobj dyntrack forest collideobject signal gantry carspawner pickup platform siding"
    " levelcr transfer speedpost hazard tracksections",
    "u": "tr_watermark uid sectionidx sectioncurve population",
    "h": "staticflags signalsubobj platformdata",
    "s": "filename treetexture speed_digit_tex",
    "f*": "position qdirection matrix3x3 area treesize scalerange width height speed_text_size levelcrparameters"
    " levelcrtiming speedrange pickupcapacity carfrequency caravspeed",
    "u*": "tritemid pickuptype",
    "uf*": "speed_sign_shape pickupanimdata",
    "hu": "levelcrdata",
    "u.*": "signalunits signalunit",
    ".uff": "tracksection",
}
LAYOUTS = {name: layout for layout, names in _BY_LAYOUT.items() for name in names.split()}
GRAMMAR = Grammar(LAYOUTS)


def world_text(body: bytes, file: Path) -> str:
    return " ".join(map(_text, GRAMMAR.read(body, file, SUB_HEADER_BYTES).children))


def _text(node: Node) -> str:
    layout = LAYOUTS[node.name]
    words = list(map(quote if layout == "s" else repr, node.values))
    if layout[0] == "h" and words:
        words[0] = f"{node.values[0]:x}"
    children = list(map(_text, node.children))
    return f"{node.name} ( {' '.join(children + words if layout[0] == '.' else words + children)} )"
