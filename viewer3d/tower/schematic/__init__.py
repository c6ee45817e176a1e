"""From a piece of the track graph to a panel's drawing. Start with `diagram`, which calls the rest in order."""
