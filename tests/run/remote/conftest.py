import pytest

from run.remote.contents import survey_of
from run.start import StartOptions, resolve_start


@pytest.fixture(scope="session")
def survey():
    """The demo's timetable, at an hour when several trains are out."""
    return survey_of(resolve_start(StartOptions("VALE", timetable="all_day", living_world=True)))
