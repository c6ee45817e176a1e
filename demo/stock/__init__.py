"""The vehicles of the demo: their models, their figures and the trains they make."""
