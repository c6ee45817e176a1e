"""Everything seen: scenery, trains, cameras and panels, prepared into RenderFrames and drawn with OpenGL."""
