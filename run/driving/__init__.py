"""`footplate-run drive`: the screen, and the render, updater and loader threads. `drive.py` ties them together."""
