"""Starts the server: its sockets, its processes and its greeting."""
