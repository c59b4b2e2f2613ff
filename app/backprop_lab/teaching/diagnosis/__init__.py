"""Works out what is wrong with a learner's gradient. Start at verdict.py."""
