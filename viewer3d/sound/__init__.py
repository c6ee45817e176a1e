"""Everything heard, on a thread of its own."""
