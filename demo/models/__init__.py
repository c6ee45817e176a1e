"""Tools for modelling: meshes, painted texture sheets, and their way into shape files."""
