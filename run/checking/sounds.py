"""Checks of sound files, of what names them, and of their waves. The game's own `Scores` finds them all."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msts.content import Content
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
