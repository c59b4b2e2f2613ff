"""Long work, done in other processes so that live runs never wait for it."""
