"""The cabs, flat and solid: what they show, and working them by mouse."""
