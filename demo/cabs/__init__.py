"""The demo's cabs. Each is modelled once and lit once, and then written both as flat pictures and as a shape."""
