"""The survey of the living world, for the tabs of its windows, which open only where there is one."""

from simulator.passengers.queries import Survey, TakeSurvey
from simulator.queries import Ask


def survey_of(ask: Ask) -> Survey:
    survey = ask(TakeSurvey())
    assert survey
    return survey
