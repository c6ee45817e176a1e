"""Whatever the damage, a reader of text gives usable records or raises `ContentError`."""

import msgspec
import numpy as np
import pytest

from msts.activity import read_activity, read_service
from msts.container import write_binary
from msts.path import read_path
from msts.route import read_route
from msts.track_database import NodeKind, read_track_database
from msts.track_geometry import section_arcs
from msts.track_sections import load_track_sections, read_track_sections
from msts.world import read_world
from tests.msts import texts
from tests.msts.damage import damage_bytes, damage_words, survivors

ROUNDS = 200


def assert_finite(record):
    if isinstance(record, np.ndarray):
        assert all(np.isfinite(record[name] if name else record).all() for name in record.dtype.names or [None])
    elif isinstance(record, msgspec.Struct | dict | tuple | list):
        fields = msgspec.structs.asdict(record) if isinstance(record, msgspec.Struct) else record
        for field in fields.values() if isinstance(fields, dict) else fields:
            assert_finite(field)
    elif isinstance(record, int | float):
        assert abs(record) < (2**63 if isinstance(record, int) else np.inf)
    return record


def checked_database(file):
    database = read_track_database(file)
    kinds, pins = database.nodes["kind"], database.nodes["pins"]
    assert kinds[pins[pins != 0]].all()
    assert np.array_equal(np.diff(database.section_bounds()) > 0, kinds == NodeKind.VECTOR)
    assert np.isin(kinds[database.items.places["node"]], (NodeKind.ABSENT, NodeKind.VECTOR)).all()
    return database.nodes, database.sections, section_arcs(database, load_track_sections([]), file)


def checked_sections(file):
    table = read_track_sections(file)
    return table, [table.shape(shape_id) for shape_id in table.shapes["id"]]


READERS = {
    "route": (texts.ROUTE, read_route),
    "global sections": (texts.GLOBAL_SECTIONS, checked_sections),
    "route sections": (texts.ROUTE_SECTIONS, checked_sections),
    "database": (texts.DATABASE, checked_database),
    "path": (texts.PATH, lambda file: read_path(file).main_line()),
    "world": (texts.WORLD, read_world),
    "activity": (texts.ACTIVITY, read_activity),
    "service": (texts.SERVICE, read_service),
}


def damage_either(data, rng):
    return rng.choice((damage_bytes, damage_words, damage_words))(data, rng)


@pytest.mark.parametrize("kind", READERS)
def test_text(tmp_path, kind):
    text, read = READERS[kind]
    file = tmp_path / texts.WORLD_NAME
    file.write_text(text)
    assert_finite(survivors(file, read, damage_either, rounds=ROUNDS))


def test_a_binary_world(tmp_path):
    write_binary(tmp_path / texts.WORLD_NAME, "w0", texts.binary_world())
    assert_finite(survivors(tmp_path / texts.WORLD_NAME, read_world, damage_bytes, rounds=ROUNDS))
