"""The rival airlines. `core` knows nothing of MSTS; the rest feeds it."""
