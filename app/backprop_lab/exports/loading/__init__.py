"""Weights that come back in, from this lab or from another library. Start at reading.py."""
