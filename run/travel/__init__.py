"""`footplate-run journeys`, on a GTFS feed or on a route."""
