"""Files made from a run: its weights, scripts that carry on training it, and the run itself."""
