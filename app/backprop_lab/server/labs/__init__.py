"""Drives each live lab from its websocket, and shares the server's time among them."""
