"""18xx boards: their file, their primary graph, and the calls that plan on them."""
