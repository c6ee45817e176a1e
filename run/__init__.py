"""The `footplate-run` commands, and the render, updater and loader threads."""
