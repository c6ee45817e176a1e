"""From route files to arrays: terrain, objects, track, forests and water. Runs in worker processes."""
