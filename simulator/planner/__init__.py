"""The revenue planner: the best runs for the trains of a company, on an 18xx board or on a route."""
