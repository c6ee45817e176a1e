"""Track profiles in both syntaxes: meaning, refusals, round trips, damage and the real one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from common.errors import ContentError
from msts.material import Address, Blend, Lighting, Material
from msts.track_profile import (
    MAX_VERTICES,
    Polyline,
    ProfileItem,
    ProfileLevel,
    TrackProfile,
    find_track_profile,
    read_track_profile,
    write_track_profile,
)
from tests.msts.damage import damage_words, survivors

XML = """<?xml version="1.0" encoding="utf-8"?>
<TrProfile xmlns="TrProfile.xsd" Name="Narrow (760 mm)" LODMethod="CompleteReplacement" ChordSpan="2"
           PitchControl="ChordLength" PitchControlScalar="5">
  <!-- Ballast -->
  <LOD CutoffRadius="1200">
    <LODItem Name="Bed" TexName="track\\new bed.ace" ShaderName="BlendATexDiff" LightModelName="OptSpecular25"
             AlphaTestMode="1" TexAddrModeName="Mirror" ESD_Alternative_Texture="1" MipMapLevelOfDetailBias="-1">
      <Polyline Name="top" DeltaTexCoord="0 0.25">
        <Vertex Position="-2.5 0.25" Normal="0 2 0" TexCoord="0 .5"/>
        <Vertex Position="2.5 0.25" Normal="0 1 0" TexCoord="1 .5"/>
      </Polyline>
    </LODItem>
  </LOD>
</TrProfile>
"""
NUMBERS = st.floats(-10, 10, width=32)


def read_xml(folder, text=XML, encoding="utf-8"):
    (folder / "TrProfile.XML").write_text(text, encoding)
    return read_track_profile(folder / "TrProfile.XML")


def plain(profile):
    items = [
        (level.distance_m, item.material, item.texture_variants, line.uv_per_m, rows.tolist())
        for level in profile.levels
        for item in level.items
        for line in item.polylines
        for rows in [np.hstack((line.positions, line.normals, line.uvs))]
    ]
    return profile.additive, profile.chord_span_deg, profile.chord_length_m, items


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_xml_profile(tmp_path, log, encoding):
    profile = read_xml(tmp_path, XML.replace("utf-8", encoding.removesuffix("-sig")), encoding)
    bed = Material("track\\new bed.ace", Blend.ALPHA, True, True, Lighting.SHINY, Address.MIRROR, -1)
    rows = [[-2.5, 0.25, 0, 1, 0, 0, 0.5], [2.5, 0.25, 0, 1, 0, 1, 0.5]]
    assert plain(profile) == (False, 2, 5, [(1200, bed, 1, (0, 0.25), rows)])
    assert not log.lines()


def test_a_bad_value_in_xml_is_reported_with_its_line(tmp_path, log):
    assert read_xml(tmp_path, XML.replace('"1200"', '"-5"')).levels[0].distance_m == 2000
    assert [problem.line for problem in log.problems()] == [5]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("</LOD>", "", "malformed"),
        ("<TrProfile ", '<!DOCTYPE t [<!ENTITY a "b">]><TrProfile ', "declares an entity"),
        ("Vertex", "Corner", "nothing to draw"),
        ("</Polyline>", "<Vertex/>" * MAX_VERTICES + "</Polyline>", "limit of 10,000"),
    ],
    ids=["malformed", "entity", "empty", "huge"],
)
def test_an_unusable_profile_is_refused(tmp_path, old, new, reason):
    with pytest.raises(ContentError, match=reason):
        read_xml(tmp_path, XML.replace(old, new))


POLYLINES = st.builds(
    Polyline,
    arrays(np.float32, (3, 2), elements=NUMBERS),
    st.just(np.eye(3, dtype=np.float32)),
    arrays(np.float32, (3, 2), elements=NUMBERS),
    st.tuples(NUMBERS, NUMBERS),
)
MATERIALS = st.builds(
    Material,
    st.sampled_from([None, "rail.ace", "rusty rail (2).ace"]),
    *(st.from_type(kind) for kind in (Blend, bool, bool, Lighting, Address)),
    NUMBERS,
)
ITEMS = st.lists(st.builds(ProfileItem, MATERIALS, st.tuples(POLYLINES), st.integers(0, 511)), min_size=1, max_size=2)


@given(ITEMS, ITEMS, st.booleans(), st.none() | st.floats(1, 50))
def test_a_written_profile_reads_back(tmp_path_factory, near, far, additive, chord_length_m):
    profile = TrackProfile((ProfileLevel(700, near), ProfileLevel(2000, far)), additive, 1.5, chord_length_m)
    file = tmp_path_factory.getbasetemp() / "round trip.stf"
    write_track_profile(file, profile)
    assert plain(read_track_profile(file)) == plain(profile)


def test_a_damaged_profile_is_finite_or_refused(tmp_path):
    write_track_profile(tmp_path / "x.stf", read_xml(tmp_path))
    (tmp_path / "x.stf").write_text((tmp_path / "x.stf").read_text("utf-16"), "utf-8")
    for name in ("x.stf", "TrProfile.XML"):
        for profile in survivors(tmp_path / name, read_track_profile, damage_words, 150):
            assert profile.chord_span_deg > 0 and all(np.isfinite(item[-1]).all() for item in plain(profile)[-1])


def test_the_real_profile_has_rails_at_standard_gauge(real_content, log):
    profile = read_track_profile(find_track_profile(real_content / "ROUTES" / "stjlc"))
    corners = np.concatenate([line.positions for item in profile.levels[0].items for line in item.polylines])
    rail_tops = corners[corners[:, 1] == corners[:, 1].max()]
    assert (2 * np.abs(rail_tops[:, 0]).min(), rail_tops[0, 1]) == pytest.approx((1.435, 0.325))
    assert profile.additive and not log.lines()
