"""HTTP and websockets. No other package imports the web framework."""
