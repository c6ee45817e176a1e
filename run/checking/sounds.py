"""Checks of sound files, of what names them, and of their waves. The game's own `Scores` finds them all."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from common.warnings_log import collecting, report
from msts.activity_events import Event
from msts.content import Content
from msts.lines import lines_naming
from msts.lookup import with_override
from msts.sound_places import read_tile_sounds, read_track_types
from run.checking.jobs import Job
from viewer3d.sound.scores import Score, Scores


def check_tile_sounds(file: Path, content: Content) -> Iterator[Job]:
    return named_sounds((source.file for source in read_tile_sounds(file, (0, 0)).sources), file, content)


def check_track_sounds(file: Path, content: Content) -> Iterator[Job]:
    """Routes list every kind of track that MSTS knows, so only the sound of plain track counts as missing."""
    types, scores = read_track_types(file), Scores(content)
    yield from named_sounds((each.outside for each in types[:1]), file, content, "track")
    yield from waves_of(scores.optional(name, "") for each in types for name in (each.inside, each.outside) if name)


def event_sounds(events: Iterable[Event], activity: Path, content: Content) -> Iterator[Job]:
    """`Scores` does not know which activity is running, and cites their folder."""
    scores, folder = Scores(content), str(content.route / "ACTIVITIES")
    with collecting() as log:
        found = [scores.of_activity(event.outcomes.sound.file) for event in events if event.outcomes.sound]
    for problem in log.problems():
        files = (
            str(file)
            for file in (with_override(activity), activity)
            if any(lines_naming(file, [problem.lacks]).values())
        )
        report([replace(problem, file=next(files, str(activity))) if problem.file == folder else problem])
    return waves_of(found)


def named_sounds(names: Iterable[str], used_by: Path, content: Content, stand_in: str = "") -> Iterator[Job]:
    """With `stand_in`, the warnings say that the demo's is played. Its waves are checked only with the demo itself."""
    scores = Scores(content)
    waves = waves_of(scores.named(name, stand_in, str(used_by)) for name in filter(None, names))
    return (job for job in waves if content.demo in used_by.parents or content.demo not in job.file.parents)


def waves_of(scores: Iterable[Score]) -> Iterator[Job]:
    return (Job(check_wave, wave) for score in scores for part in score.parts for wave in part.waves.values())


def check_wave(file: Path) -> None:
    from msts.sound_waves import read_wave  # Its library is slow to load.

    read_wave(file)
