"""The register of reference values. `test_references` checks each, and the validation table in the docs lists them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

DERIVED, SOURCED, UNVERIFIED = "derived", "sourced", "unverified"


class Reference(NamedTuple):
    title: str
    values: np.ndarray
    unit: str
    tolerance: float
    margin: float
    """A tolerance in the values' own unit."""
    standing: str
    fitted: bool
    """Whether the model was tuned to it, so that agreeing proves little."""
    measure: Callable


REFERENCES: list[Reference] = []


def reference(title, values, unit, tolerance, standing, *, margin=0.0, fitted=False):
    def register(measure):
        REFERENCES.append(Reference(title, np.atleast_1d(values), unit, tolerance, margin, standing, fitted, measure))
        return measure

    return register
