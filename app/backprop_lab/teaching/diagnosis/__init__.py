"""Names the mistake in the gradient that a learner pastes. Start at diagnose.py."""
