"""Which graphics a renderer gets."""

import pytest

from common.settings import Preset
from viewer3d.graphics import PRESETS, choose_graphics

SOFTWARE, CARD = "llvmpipe (LLVM 15.0.6, 128 bits)", "NVIDIA GeForce GTX 1060/PCIe/SSE2"


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        (SOFTWARE, Preset.LOW),
        ("D3D12 (Microsoft Basic Render Driver)", Preset.LOW),
        ("Intel(R) UHD Graphics 620", Preset.MEDIUM),
        ("Intel(R) Arc(TM) Graphics", Preset.MEDIUM),
        ("AMD Radeon(TM) Graphics", Preset.MEDIUM),
        ("AMD Radeon(TM) RX Vega 10 Graphics", Preset.MEDIUM),
        ("GeForce MX150/PCIe/SSE2", Preset.MEDIUM),
        ("Apple M1", Preset.MEDIUM),
        (CARD, Preset.HIGH),
        ("NVIDIA GeForce RTX 4060 Laptop GPU/PCIe/SSE2", Preset.HIGH),
        ("AMD Radeon RX 6600 (navi23, LLVM 15.0.7, DRM 3.49)", Preset.HIGH),
        ("Intel(R) Arc(TM) A750 Graphics", Preset.HIGH),
        ("Apple M2 Max", Preset.HIGH),
    ],
)
def test_auto_is_low_in_software_medium_on_an_integrated_card_and_high_on_a_discrete_one(name, preset):
    assert choose_graphics(Preset.AUTO, name) == PRESETS[preset]


def test_only_a_card_gets_anisotropy():
    assert [choose_graphics(Preset.HIGH, name).anisotropy for name in (SOFTWARE, CARD)] == [1, 16]
