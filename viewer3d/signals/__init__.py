"""Signals, level crossings and speed posts as they are seen: lamps, arms, barriers and figures."""
