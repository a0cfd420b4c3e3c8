"""Models that judge one candidate at a time."""
