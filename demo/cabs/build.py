"""Writes each engine's cab, flat and solid, into that engine's folder."""

from pathlib import Path

from demo.cabs.baking import bake
from demo.cabs.diesel import diesel_cab
from demo.cabs.electric import electric_cab
from demo.cabs.flat_cab import write_flat_cab
from demo.cabs.solid_cab import write_solid_cab
from demo.cabs.steam import steam_cab
from demo.standins import VEHICLES

CABS = {"diesel": diesel_cab, "electric": electric_cab, "steam": steam_cab}
"""By the kinds of `VEHICLES`."""


def write_cabs(root: Path) -> None:
    for kind, model in CABS.items():
        cab, folder = model(), (root / VEHICLES[kind]).parent
        baked = bake(cab)
        write_flat_cab(folder / "CABVIEW", cab, baked)
        write_solid_cab(folder / "CABVIEW3D", cab, baked)
