"""A run as a value: its spec, its edits, and any step of it on demand."""
