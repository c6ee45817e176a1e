"""`footplate-run check`: reads content as the game would, and lists what is wrong with it."""
