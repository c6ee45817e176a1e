"""Activities, timetables and quick drives: from their files to workings, and what happens as they are played."""
