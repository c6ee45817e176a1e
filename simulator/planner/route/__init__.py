"""Plans a day of services on a real route, with the same search as on boards."""
