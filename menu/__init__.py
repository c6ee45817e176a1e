"""The menu: choose a content folder, a route and a train, and start `footplate-run`."""
