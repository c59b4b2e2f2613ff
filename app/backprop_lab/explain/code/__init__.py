"""One training step as a short program. Start at `listing.py`."""
