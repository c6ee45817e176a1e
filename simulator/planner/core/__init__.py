"""The two phases of the planner, on any graph of track: `primary` to `coarse`, then `search` for a `company`."""
