"""`Boardroom`: runs the airlines a month at a time. Each company sells up, builds, and changes its fleet; then all fly.

    room = Boardroom(Survey(land), Market(land, atlas, Railway()), found(land, rivals(1, read_weights())))
    room.run_month()

The `Industry` is all the state. The same state and market give the same future.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from simulator.airline.core import siting
from simulator.airline.core.catalogue import AIRCRAFT, SIZES
from simulator.airline.core.fleet import ADDED, Fleet, Told
from simulator.airline.core.flying import fly_month
from simulator.airline.core.land import Box, Land, Station
from simulator.airline.core.market import Market
from simulator.airline.core.records import Airport, Company, Industry, News, Site, Strategy
from simulator.airline.core.siting import Reason, Verdict
from simulator.airline.core.survey import Survey
from simulator.airline.core.weights import Weights

_NAMES = ("Kestrel Air", "Northwind", "Skylark Airways", "Meridian", "Harrier Link", "Aerie")


def rivals(count: int, weights: Weights) -> list[Company]:
    return [Company(name, weights) for name in _NAMES[:count]]


def found(land: Land, companies: Sequence[Company], seed: int = 0) -> Industry:
    return Industry(list(companies), list(land.stations), seed % 2**63)


class Boardroom:
    def __init__(self, survey: Survey, market: Market, industry: Industry) -> None:
        self.survey, self.market, self.industry = survey, market, industry
        self._near: tuple[list[Station], dict[int, tuple[Station, ...]]] = ([], {})
        self._best: dict[tuple[int, int], tuple[tuple[Station, ...], Site | None]] = {}

    def run_month(self) -> None:
        industry = self.industry
        month, count = industry.month, len(industry.companies)
        for owner in ((month + turn) % count for turn in range(count)):
            if not industry.companies[owner].has_failed:
                industry.news += [News(month, owner, *told) for told in self._decide(owner)]
        industry.months.append(fly_month(self.market, industry.companies, month))

    def verdicts(self, owner: int) -> list[Verdict]:
        """Steps 1 to 12, by town."""
        industry, verdicts = self.industry, []
        if (stations := siting.standing(industry)) != self._near[0]:
            self._near = stations, {}
        for number, town in enumerate(self.survey.land.towns):
            reason = siting.rule_out(industry, owner, number, town)
            weights = industry.companies[owner].weights
            verdicts.append(Verdict(reason) if reason else siting.judged(self._best_site(owner, number), weights))
        return verdicts

    def _best_site(self, owner: int, town: int) -> Site | None:
        """Worked out again only when a station has come or gone near the town."""
        stations, near = self._near
        if town not in near:
            near[town] = siting.stations_near(self.survey.land.towns[town], stations)
        if (owner, town) not in self._best or self._best[owner, town][0] != near[town]:
            company = self.industry.companies[owner]
            random = self._random(owner, town, 0) if company.strategy == Strategy.RANDOM_SITES else None
            self._best[owner, town] = (
                near[town],
                siting.best_site(self.survey, town, owner, company.weights, near[town], random),
            )
        return self._best[owner, town][1]

    def _decide(self, owner: int) -> Iterator[Told]:
        company, month = self.industry.companies[owner], self.industry.month
        fleet = Fleet(company, self.market, month)
        yield from fleet.retire()
        if company.has_failed:
            return
        yield from list(fleet.one_change()) or fleet.trade_up()
        if all(map(company.planes_at, company.airports)):
            yield from self._build(owner, fleet)
        if idle := [town for town in company.airports if not company.planes_at(town)]:
            yield from fleet.start_services(idle, self._random(owner, month, 1))
            for town in (each for each in idle if not company.planes_at(each) and not fleet.partners(each)):
                company.left[town] = month
                yield ADDED, f"closes {company.airports.pop(town).name}, which has nowhere to fly to"

    def _build(self, owner: int, fleet: Fleet) -> Iterator[Told]:
        """Steps 13 to 15. It builds only what it can give a plane, and another pair once its airports are full."""
        company, month = fleet.company, fleet.month
        spare, least_m = company.cash - company.weights.reserve, company.weights.route_m(month)
        has_room = [each.site for town, each in company.airports.items() if company.has_room(town)]
        if spare < SIZES[0].price + AIRCRAFT[0].price:
            return
        sites = [site for reason, site in self.verdicts(owner) if site and reason == Reason.FIT]
        joined = [site for site in sites if any(siting.may_fly(site, other, least_m) for other in has_room)]
        chosen, step = self._choose(owner, joined or sites, least_m, is_pair=not joined), 15 if joined else 14
        if sum(site.cost + AIRCRAFT[0].price for site in chosen) <= spare:
            for site in chosen:
                name = self.survey.land.towns[site.town].name
                beside = ", beside the railway" * (site.station >= 0)
                why = "it is one of the best pair of sites" if step == 14 else "it is the best site left"
                company.cash -= site.cost
                company.airports[site.town] = Airport(name, site)
                yield (
                    step,
                    f"builds {_a(SIZES[site.size].name)} at {name}{beside}, as {why} (rated {site.weighting:,.0f})",
                )
                yield from self._merge(owner, site)

    def _choose(self, owner: int, sites: list[Site], least_m: float, *, is_pair: bool) -> list[Site]:
        company, towns = self.industry.companies[owner], self.survey.land.towns
        if company.strategy == Strategy.TWO_BIG_TOWNS:
            ranked = sorted(sites, key=lambda site: -towns[site.town].population)
            return [] if company.airports else siting.first_pair(ranked, least_m)
        if company.strategy == Strategy.RANDOM_SITES:
            order = self._random(owner, len(company.airports), 2).permutation(len(sites))
            ranked = [sites[index] for index in order]
            return siting.first_pair(ranked, least_m) if is_pair else ranked[:1]
        if not is_pair:
            return siting.next_site(sites, company, least_m)
        return siting.first_pair(sorted(sites, key=lambda site: -site.weighting), least_m)

    def _merge(self, owner: int, site: Site) -> Iterator[Told]:
        """Its owner's stations beside a new airport become part of it. None is an airport, so no orders change."""
        industry, name = self.industry, self.survey.land.towns[site.town].name
        for station in list(industry.stations):
            if (
                site.squares
                and station.owner == owner
                and Box(*site.squares).gap(Box(*station.squares)) <= siting.ADJACENT
            ):
                industry.stations.remove(station)
                yield ADDED, f"merges {station.name} into its airport at {name}"

    def _random(self, *key: int) -> np.random.Generator:
        return np.random.default_rng([self.industry.seed, *key])


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
