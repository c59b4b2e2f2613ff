"""Explains a run: the working behind each number, its code, its health and its gradient check."""
