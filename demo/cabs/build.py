"""Writes each engine's cab, flat and solid, into that engine's folder.

A cab is modelled as an `Interior`, from `plates` and `solids` and the `gauges`, `switches` and `levers` made of them.
`baking` lights it into textures, from which `flat_cab` draws its pictures and `solid_cab` makes its shape.
"""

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
    for kind in CABS:
        write_cab_of(root, kind)


def write_cab_of(root: Path, kind: str) -> None:
    cab, folder = CABS[kind](), (root / VEHICLES[kind]).parent
    baked = bake(cab)
    write_flat_cab(folder / "CABVIEW", cab, baked)
    write_solid_cab(folder / "CABVIEW3D", cab, baked)
