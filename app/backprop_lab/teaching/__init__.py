"""Teaching: lessons, and the diagnosis of a learner's own backward pass."""
