"""The people who wait on platforms, on every route."""
