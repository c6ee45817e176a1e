"""One start that all these tests serve."""

import pytest

from run.remote.contents import survey_of
from run.start import StartOptions, resolve_start


@pytest.fixture(scope="session")
def survey():
    """The demo's timetable, with passengers."""
    return survey_of(resolve_start(StartOptions("VALE", timetable="all_day", living_world=True)))
