"""`footplate-run plan`, on 18xx boards and on routes."""
