"""The rules of 18xx runs, written out plainly on a board's JSON, with nothing taken from the planner.

`revenue_of` asserts that a set of runs is legal. `exhaustive_best` tries every set.
"""


class IllegalError(AssertionError):
    pass


def _require(holds, rule):
    if not holds:
        raise IllegalError(rule)


def _distinct(things):
    return len(things) == len(set(things))


class Referee:
    def __init__(self, board):
        self.board = board
        self.hexes = {tile["id"]: tile for tile in board["hexes"]}
        self.stops = {stop["id"]: stop for tile in board["hexes"] for stop in tile.get("stops", [])}

    def revenue_of(self, runs):
        _require(_distinct([run["train"] for run in runs]), "one run a train")
        used = []
        for run in runs:
            paths = [tuple(path) for path in run["paths"]]
            walks = [walk for first in "ab" if (walk := self._follow(paths, first))]
            _require(walks, "one continuous line")
            visited, borders = walks[0]
            _require(self._earned(self.board["trains"][run["train"]], paths, visited) == run["revenue"], "revenue")
            used += paths + borders
        _require(_distinct(used), "no track twice")
        return sum(run["revenue"] for run in runs)

    def exhaustive_best(self):
        options = [[] for _ in self.board["trains"]]
        for paths, visited, borders in self._lines():
            for train, own in zip(self.board["trains"], options, strict=True):
                try:
                    own.append((self._earned(train, paths, visited), frozenset(paths + borders)))
                except IllegalError:
                    continue
        return best_disjoint(options)

    def _path(self, step):
        return self.hexes[step[0]]["paths"][step[1]]

    def _across(self, tile, end):
        """Where the next path must start, and the border crossed on the way."""
        if isinstance(end, str):
            return (tile, end), []
        beyond = self.hexes[tile]["neighbours"][end], (end + 3) % 6
        return beyond, [frozenset({(tile, end), beyond})]

    def _follow(self, paths, first):
        at = paths[0][0], self._path(paths[0])[first]
        visited, borders = [at[1]], []
        for step in paths:
            ends = self._path(step)["a"], self._path(step)["b"]
            if step[0] != at[0] or at[1] not in ends:
                return None
            at, crossed = self._across(step[0], ends[ends[0] == at[1]])
            visited += [] if crossed else [at[1]]
            borders += crossed
        return (visited, borders) if isinstance(visited[0], str) and isinstance(at[1], str) else None

    def _lines(self):
        """Every line from a stop to a stop that repeats nothing."""
        waiting = [((name, s["id"]), [], [s["id"]], []) for name, t in self.hexes.items() for s in t.get("stops", [])]
        while waiting:
            (tile, end), paths, visited, borders = waiting.pop()
            for index, path in enumerate(self.hexes[tile]["paths"] if tile else []):
                if end in (path["a"], path["b"]) and (tile, index) not in paths:
                    at, crossed = self._across(tile, path["b" if path["a"] == end else "a"])
                    line = [*paths, (tile, index)], visited + ([] if crossed else [at[1]]), borders + crossed
                    if _distinct(line[1]) and _distinct(line[2]):
                        waiting.append((at, *line))
                        if not crossed and visited[0] < at[1]:
                            yield line

    def _earned(self, train, paths, visited):
        places, company = [self.stops[name] for name in visited], self.board["company"]
        stops = [place for place in places if place["kind"] != "junction"]
        groups = [group for stop in stops for group in stop.get("groups", [])]
        counted = [s for s in stops if not (s.get("free") or (train.get("free_towns") and s["kind"] == "town"))]
        _require("junction" not in (places[0]["kind"], places[-1]["kind"]), "from a stop to a stop")
        _require(_distinct(visited) and _distinct(groups), "nothing visited twice")
        _require(train["stops"] is None or len(counted) <= train["stops"], "the train's limit")
        _require(any(company in stop.get("tokens", []) for stop in stops), "a token")
        for place in places[1:-1]:
            tokens = place.get("tokens", [])
            full = place["kind"] == "city" and len(tokens) >= place["slots"] and not {company, "neutral"} & set(tokens)
            _require(place["kind"] != "offboard" and not full, "not through a blocked stop")
        _require(not any(self._path(step).get("terminal") for step in paths[1:-1]), "terminal paths")
        fares = [s.get("diesel_revenue", s["revenue"]) if train.get("diesel") else s["revenue"] for s in stops]
        bonuses = [b["revenue"] for b in self.board.get("bonuses", []) if set(b["stops"]) <= {*visited, *groups}]
        return sum(fares) + sum(bonuses)


def best_disjoint(options):
    """`options` holds, for each train, the revenue and the set of track of each of its runs."""
    best = 0

    def choose(options, earned):
        nonlocal best
        best = max(best, earned)
        if options:
            others = sum(own[0][0] for own in options[1:] if own)
            for revenue, track in [*options[0], (0, frozenset())]:
                if earned + revenue + others > best:
                    choose([[run for run in own if track.isdisjoint(run[1])] for own in options[1:]], earned + revenue)

    choose([sorted(own, key=lambda run: -run[0]) for own in options], 0)
    return best
