"""A career's tabs in the game's network window: air routes, rated sites and news, all worked out beforehand."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from common.arrays import F64
from common.careers import Outlook, date_text
from viewer3d.airline.air_map import AirMap, points_of
from viewer3d.frame import Line
from viewer3d.ui import theme
from viewer3d.ui.map import Lines, Marks, Stroke
from viewer3d.ui.theme import icons
from viewer3d.windows.tab import Chart, Column, Page, Tab, Table

_MAP_KEYS = "Page Up Down, wheel  zoom      Shift+arrows, drag  pan"


class _Atlas:
    def __init__(self, outlook: Outlook, track: Callable[[], list[F64]]) -> None:
        self.outlook, self._track = outlook, track

    @cached_property
    def layers(self) -> AirMap:
        return AirMap(self.outlook)

    @cached_property
    def track(self) -> Stroke:
        return Stroke(Lines(self._track()), theme.DIM, 1.5)


class _AirTab(Tab):
    def __init__(self, atlas: _Atlas) -> None:
        self._atlas = atlas


class _RoutesTab(_AirTab):
    name = "Airlines"

    def page(self) -> Page:
        outlook, layers = self._atlas.outlook, self._atlas.layers
        spots = [*outlook.airports, *outlook.towns, *outlook.cities]
        chosen = self.choice(range(len(spots))) or 0
        kinds = [f"{icons.ICON_FA_PLANE} {outlook.airlines[each.owner].name}" for each in outlook.airports]
        kinds += ["Town"] * len(outlook.towns) + ["Far city"] * len(outlook.cities)
        lines = (Line((each.name, kinds[n]), is_chosen=n == chosen) for n, each in enumerate(spots))
        table = Table((Column("Place", 1.2), Column("", 1)), tuple(lines), tuple(range(len(spots))))
        marks = [
            Marks(points_of(spots[chosen : chosen + 1]), (), theme.ACCENT_BRIGHT, 4),
            *layers.dots,
        ]
        chart = Chart([self._atlas.track, *layers.routes], marks, layers.region_m, points_of(spots))
        note = "".join(f"{each.name}: {each.remark}." for each in spots[chosen : chosen + 1])
        return Page(f"Air routes in {date_text(outlook.month)}", (table,), note, _MAP_KEYS, chart)


class _SitesTab(_AirTab):
    name = "Sites"

    def page(self) -> Page:
        layers = self._atlas.layers
        keys = tuple(each.words for each in layers.verdicts)
        chosen = self.choice(keys)
        lines = tuple(Line((each.words, f"{each.sites}"), is_chosen=each.words == chosen) for each in layers.verdicts)
        table = Table((Column("Verdict", 5), Column("Sites", 1, True)), lines, keys, "None is rated.")
        sites = [
            layer._replace(radius_pt=4.5) if each.words == chosen else layer._replace(colour=theme.SELECTED)
            for each in layers.verdicts
            for layer in each.layers
        ]
        firsts_m = np.array([each.layers[0].points_m[0] for each in layers.verdicts]).reshape(-1, 2)
        chart = Chart([self._atlas.track], [*layers.airports, *layers.places, *sites], layers.largest_m, firsts_m)
        note = f"Each dot is the best site in its square kilometre. The coloured ones: {(chosen or 'none').lower()}."
        return Page("Where an airport could stand", (table,), note, _MAP_KEYS, chart)


class _NewsTab(_AirTab):
    name = "News"

    def page(self) -> Page:
        outlook = self._atlas.outlook
        lines = tuple(Line((date_text(each.month), each.text)) for each in outlook.news)
        table = Table(
            (Column("When", 1), Column("What, and why", 5.6)), lines, empty="No airline has done anything yet."
        )
        carried = (f"{each.name} {sum(each.per_day[-1:]):,.0f}" for each in (*outlook.others, *outlook.airlines))
        return Page("The airlines' news", (table,), f"Passengers a day: {', '.join(carried)}.", "Up Down  scroll")


def air_tabs(outlook: Outlook, track: Callable[[], list[F64]]) -> list[Tab]:
    atlas = _Atlas(outlook, track)
    return [_RoutesTab(atlas), _SitesTab(atlas), _NewsTab(atlas)]
