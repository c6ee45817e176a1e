"""From a piece of the track graph to a panel's drawing. Start with `drafting`, which calls the rest in order."""
