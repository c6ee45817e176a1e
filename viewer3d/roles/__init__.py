"""The cameras, and what the keys do."""
