"""`footplate-run airline` and `career`."""
