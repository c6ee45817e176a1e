"""Passengers, mail and goods that have somewhere to go. `core` knows nothing of MSTS; the rest feeds it."""
