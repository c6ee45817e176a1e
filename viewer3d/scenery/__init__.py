"""From route files to arrays: terrain, objects, track, forests and water. Runs in worker processes.

Terrain            Chunks of 512 m, triangulated to five tolerances. Skirts close the joins between levels.
Shapes             Instanced, with their own levels of detail. Coarser ones are made by clustering vertices.
Track              The route's profile or the demo's, swept along dynamic track and any section whose shape is
                   missing.
Trees              Billboards. Close woods thin out smoothly with distance.
Blended surfaces   Their opaque texels first, with depth; then the rest, far to near.
Overhead wire      Swept above an electrified route's track, unless its `.trk` has `FootplateWireModelled ( 1 )`.
Moving scenery     Tables of poses, stepped through by whole arrays.
Road traffic       A fixed number of cars on each lane near the eye. They queue at closed crossings, and no save
                   holds them.
Night and seasons  Shapes with such textures are loaded again, and the old ones are drawn until then.
Distant mountains  `LO_TILES`, meshed as terrain is.
Missing terrain    Made up from the track's heights, with fields and woods. Objects are set down on it.
"""
