"""Live runs: what a websocket client can ask, and the frames that it gets."""
