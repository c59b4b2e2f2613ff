"""Examples to learn from: the built-in sets, and columns turned into a network's inputs."""
