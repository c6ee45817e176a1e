"""The demo's routes. Each is described in a module of its own, in the vocabulary of `route.plan`."""

from demo import lakes, vale

PLANS = {"vale": vale.PLAN, "lakes": lakes.PLAN}
"""By the name of the part of the demo that each makes."""
