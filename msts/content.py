"""A route together with the content folders that serve it: the one resolver of shapes, textures and trains.

The route's own install is searched first, then the player's other content folders, and the demo last. Every method
returns None for a file that is nowhere, and the caller chooses the stand-in and warns. A `Content` is a few paths, so
it travels to worker processes cheaply.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msts.folder_bounds import content_root
from msts.lookup import bare_name, find, find_file


@dataclass(frozen=True)
class Content:
    route: Path
    """The route's folder, absolute."""
    demo: Path
    """The demo's content folder, whose files are the stand-ins."""
    others: tuple[Path, ...] = ()
    """The player's other content folders."""

    @property
    def roots(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys((content_root(self.route), *self.others, self.demo)))

    def in_route(self, reference: str) -> Path | None:
        return find_file(self.route, reference)

    def in_roots(self, reference: str) -> Path | None:
        """A file named from the top of an install, such as `TRAINS/TRAINSET/gp9/gp9.eng`."""
        return _first(find_file(root, reference) for root in self.roots)

    def global_track_sections(self) -> Path | None:
        """The demo's own is no stand-in for this file: its ids would mean other sections."""
        own = (self.in_route(f"{folder}/tsection.dat") for folder in ("OpenRails", "GLOBAL"))
        roots = (content_root(self.route), *self.others)
        return _first(own) or _first(find_file(root, "GLOBAL/tsection.dat") for root in roots)

    def shape(self, reference: str, *, is_global: bool) -> Path | None:
        """A scenery or track shape: where its object says it is, else in the other place, else by its bare name."""
        shared = [root / "GLOBAL" / "SHAPES" for root in self.roots]
        local = self.route / "SHAPES"
        folders = [*shared, local] if is_global else [local, *shared]
        return _first(find_file(folder, reference) for folder in folders) or find_file(local, bare_name(reference))

    def texture_folders(self, shape: Path | None = None) -> list[Path]:
        """Where the textures of scenery are looked for."""
        folders = [self.route / "TEXTURES", *(root / "GLOBAL" / "TEXTURES" for root in self.roots)]
        return [*folders, shape.parent] if shape else folders


def find_texture(reference: str, folders: Sequence[Path], variants: Sequence[str] = ()) -> Path | None:
    """A `.dds` or else an `.ace`, whichever was named. `variants` are seasonal subfolders to try first."""
    stem, dot, _ = reference.strip().rpartition(".")
    names = [f"{stem if dot else reference}.{extension}" for extension in ("dds", "ace")]
    for folder in folders:
        present = [variant for variant in variants if find(folder, variant)]
        if found := _first(find_file(folder, f"{variant}/{name}") for variant in (*present, ".") for name in names):
            return found
    return None


def _first(candidates: Iterable[Path | None]) -> Path | None:
    return next(filter(None, candidates), None)
