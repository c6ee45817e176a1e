"""The dispatcher: who may use which track, and when."""
