"""Which graphics a renderer gets."""

from common.settings import Preset
from viewer3d.graphics import PRESETS, choose_graphics

SOFTWARE, CARD = "llvmpipe (LLVM 15.0.6, 128 bits)", "NVIDIA GeForce GTX 1060/PCIe/SSE2"


def test_auto_is_low_in_software_and_medium_on_a_card():
    assert choose_graphics(Preset.AUTO, SOFTWARE) == PRESETS[Preset.LOW]
    assert choose_graphics(Preset.AUTO, CARD) == PRESETS[Preset.MEDIUM]


def test_only_a_card_gets_anisotropy():
    assert [choose_graphics(Preset.HIGH, name).anisotropy for name in (SOFTWARE, CARD)] == [1, 16]
