"""For route builders in the game: what a click is on, and loading changed scenery again."""
