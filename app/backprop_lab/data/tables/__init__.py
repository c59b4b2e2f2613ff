"""People's own tables: reading them as they are really saved, and training on them."""
