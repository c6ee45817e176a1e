"""A land grid, the siting of airports on it, and the companies that fly between them, month by month."""
