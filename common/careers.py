"""The folder of careers, and the part of a career's file that says how things stand. The menu reads only that part.

A career is one JSON file. `simulator.airline.career` reads the rest. Add fields freely, with defaults; rename none.
"""

import hashlib
import unicodedata
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

import msgspec
from msgspec import Meta

from common.errors import FatalError, UsageError
from common.folders import data_folder
from common.warnings_log import warn

VERSION = 1
MOST_AIRLINES, USUAL_AIRLINES = 6, 2
LONGEST_NAME = 24
LARGEST_BYTES = 16 * 2**20

_LONGEST_STEM_BYTES = 243
"""With the rest of a file's name, the 255 that file systems allow."""
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
_Amount = Annotated[float, Meta(ge=-1e15, le=1e15)]

Point = tuple[_Coordinate, _Coordinate]
"""Metres east and north."""
Owner = Annotated[int, Meta(ge=0, lt=MOST_AIRLINES)]
LIVERIES = ((214, 60, 48), (36, 112, 214), (30, 158, 112), (150, 84, 208), (240, 128, 24), (24, 170, 200))
"""By airline."""


class Spot(msgspec.Struct, frozen=True, array_like=True):
    """A town, an airport or a site, with what is to be said of it."""

    name: str
    position_m: Point
    remark: str
    owner: Owner = 0


class Rating(msgspec.Struct, frozen=True, array_like=True):
    position_m: Point
    reason: str
    """Empty if it is fit."""
    weighting: _Amount


class AirRoute(msgspec.Struct, frozen=True, array_like=True):
    owner: Owner
    start_m: Point
    end_m: Point
    remark: str


class Carrier(msgspec.Struct, frozen=True):
    """The lists are by month. The railway and the road have only passengers."""

    name: str
    remark: str
    per_day: list[_Amount]
    value: list[_Amount] = []


class Story(msgspec.Struct, frozen=True, array_like=True):
    month: int
    owner: Owner
    text: str


class Outlook(msgspec.Struct, frozen=True):
    month: int = 0
    airlines: Annotated[list[Carrier], Meta(max_length=MOST_AIRLINES)] = []
    others: Annotated[list[Carrier], Meta(max_length=2)] = []
    """The railway and the road."""
    news: list[Story] = []
    """The latest first."""
    towns: list[Spot] = []
    cities: list[Spot] = []
    airports: list[Spot] = []
    routes: list[AirRoute] = []
    ratings: list[Rating] = []
    """A sample of the sites, as the first airline that is still flying sees them."""

    def __post_init__(self) -> None:
        if any(each.owner >= len(self.airlines) for each in self.airports):
            raise ValueError("its airports are impossible")


class Versioned(msgspec.Struct, frozen=True, kw_only=True):
    version: int


class Standing(Versioned, frozen=True, kw_only=True):
    name: str
    route: str
    """Its folder, or for the demo's its name, percent-encoded."""
    route_name: str
    drives: int = 0
    outlook: Outlook = Outlook()

    @property
    def folder(self) -> str:
        return unquote(self.route, errors="surrogatepass")

    def is_on(self, folder: Path, title: str) -> bool:
        """A route that has moved is known by its folder's name, and one whose folder is renamed by its title."""
        name = self.folder.replace("\\", "/").rpartition("/")[2]
        return folder.name.lower() == name.lower() or title == self.route_name

    def __post_init__(self) -> None:
        if not self.folder:
            raise ValueError("it has no route")


_Read = TypeVar("_Read", bound=Standing)


def date_text(month: int) -> str:
    return f"{_MONTHS[month % 12]}, year {month // 12 + 1}"


def tidy_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise UsageError(f"A career's name is from 1 to {LONGEST_NAME} letters, figures or signs.")
    return name


def careers_folder() -> Path:
    return data_folder() / "Careers"


def career_file(name: str) -> Path:
    """Any name is safe on any system, and its case does not matter."""
    return careers_folder() / _file_name(tidy_name(name))


def _file_name(name: str) -> str:
    stem = "".join(each if each.isalnum() else quote(each, safe=" ") for each in name.lower())
    is_short = len(stem.encode()) <= _LONGEST_STEM_BYTES
    return f"Career {stem if is_short else hashlib.sha256(stem.encode()).hexdigest()[:LONGEST_NAME]}.json"


def decode_career(data: bytes, kind: type[_Read], file: Path) -> _Read:
    try:
        if msgspec.json.decode(data, type=Versioned).version > VERSION:
            raise FatalError(f"The career in {file} is from a newer version of Footplate. Update Footplate to open it.")
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError) as error:
        raise FatalError(f"The career in {file} is damaged: {error}. Put back a copy, or begin another.") from error


def read_career(file: Path, kind: type[_Read]) -> _Read:
    """A file that has been copied or renamed is a career of its new name, so playing it changes no other."""
    try:
        if file.stat().st_size > LARGEST_BYTES:
            raise FatalError(f"{file} is larger than any career ({LARGEST_BYTES // 2**20} MiB).")
        career = decode_career(file.read_bytes(), kind, file)
    except OSError as error:
        raise FatalError(f"The career in {file} cannot be read: {error.strerror or error}.") from error
    if _file_name(career.name).lower() == file.name.lower():
        return career
    return msgspec.structs.replace(career, name=unquote(file.stem.removeprefix("Career ")))


def list_careers() -> list[Standing]:
    """The last played first. Any that cannot be read is left out, with a warning."""
    found = []
    for file in careers_folder().glob("Career *.json"):
        try:
            standing = read_career(file, Standing)
            if not ((own := career_file(standing.name)).exists() and own.samefile(file)):
                raise FatalError(f'To be played, its file must be named "{own.name}".')
            found.append((file.stat().st_mtime, standing))
        except (OSError, FatalError) as error:
            warn(file, f"{error} It is left out of the list.")
    return [standing for _, standing in sorted(found, key=lambda each: -each[0])]
