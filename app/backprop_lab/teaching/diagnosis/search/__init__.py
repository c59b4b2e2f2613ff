"""Works out what a learner's code computed, by trying small changes to each line of the right code.

`program` has the lines, `edits` the changes, and `search` finds those that give the learner's
numbers. `formulas` is what all three are written in, and `wording` shows it to the learner.
"""
