"""What every floor shares: units, coordinates, time, folders, the warnings log, settings and tracing."""
