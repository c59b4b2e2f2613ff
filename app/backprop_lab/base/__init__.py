"""What every other package builds on: arrays, the base model, JSON and refusals."""
