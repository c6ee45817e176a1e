"""The menu's pages. Each draws itself in a box, from the `Desk` that they share."""
