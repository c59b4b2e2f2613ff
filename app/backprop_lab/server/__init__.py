"""The server. The rest of the package is a library that does without it."""
