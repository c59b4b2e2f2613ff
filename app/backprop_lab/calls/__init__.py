"""What answers each call that needs no server: a function from a request to its reply."""
