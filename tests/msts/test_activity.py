"""Activities and services, as far as they start a run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.conditions import Season, Weather
from common.errors import ContentError
from msts.activity import Activity, Service, read_activity, read_service, service_file, write_activity, write_service
from tests.msts.texts import ACTIVITY, SERVICE, names, saved


def test_an_activity_leads_to_the_players_consist_and_path(tmp_path):
    activity = read_activity(saved(tmp_path / "ACTIVITIES/a.act", ACTIVITY))
    saved(tmp_path / "services/Local.srv", SERVICE)
    assert (activity.name, activity.briefing) == ("Morning local", "Call at Alder\nand Birch.")
    assert (activity.start_time_s, activity.season, activity.weather) == (29_130, Season.WINTER, Weather.SNOW)
    assert read_service(service_file(tmp_path, activity)) == Service(
        name="Up goods", consist="goods 12", path="up_main", starting_speed_mps=4.5, efficiency=0.6
    )


def test_what_is_absent_or_out_of_range_is_a_summer_morning(tmp_path, log):
    text = ACTIVITY.replace("StartTime ( 8 5 30 ) Season ( 3 ) Weather ( 1 )", "Season ( 9 )")
    activity = read_activity(saved(tmp_path / "a.act", text))
    assert (activity.start_time_s, activity.season, activity.weather) == (36_000, Season.SUMMER, Weather.CLEAR)
    assert len(log.lines()) == 1


def test_an_activity_needs_a_player(tmp_path):
    with pytest.raises(ContentError, match="no service"):
        read_activity(saved(tmp_path / "a.act", ACTIVITY.replace("( local", "(")))


@given(
    st.builds(
        Activity,
        name=names,
        service=names,
        briefing=names,
        start_time_s=st.integers(0, 86_399),
        season=st.sampled_from(Season),
        weather=st.sampled_from(Weather),
    ),
    st.builds(Service, name=names, consist=names, path=names, starting_speed_mps=st.floats(0, 100)),
)
def test_both_files_survive_writing(tmp_path_factory, activity, service):
    folder = tmp_path_factory.mktemp("activity")
    write_activity(folder / "a.act", activity, service)
    write_service(folder / "a.srv", service)
    assert (read_activity(folder / "a.act"), read_service(folder / "a.srv")) == (activity, service)
