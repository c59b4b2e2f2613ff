"""Runs and sweeps as work that can be done a little at a time, saved and taken up again."""
