"""The map of the whole route, seen from straight above. Start with `map_viewer`."""
