"""Every reference value, within its tolerance."""

import pytest

from tests.physics import brake_references, motion_references, traction_references  # noqa: F401
from tests.physics.reference import REFERENCES


@pytest.mark.parametrize("case", REFERENCES, ids=lambda case: case.title)
def test_the_model_agrees_with_its_reference(case):
    assert case.measure() == pytest.approx(case.values.squeeze(), rel=case.tolerance, abs=case.margin)
