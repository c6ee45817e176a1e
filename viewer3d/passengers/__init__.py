"""The living world as it is seen: people on the platforms, the load on the HUD, and its windows."""
