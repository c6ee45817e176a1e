"""The only code that draws the 3D world with OpenGL. It runs on the render thread."""
