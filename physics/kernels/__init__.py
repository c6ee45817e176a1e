"""The compiled laws of motion: small functions over the rows of `physics.records`. Python enters through `step`."""
