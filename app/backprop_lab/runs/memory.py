"""About how many bytes a run holds at most, worked out before any of them are allocated."""

from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.evaluation import VALUES_AT_ONCE
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.runs.checkpoints import capacity
from backprop_lab.runs.spec import TrainingSpec

# The boundary and the thumbnails are worked out for this many points while a run plays.
PICTURE_POINTS = 36 * 36


def run_bytes(architecture: Architecture, training: TrainingSpec, examples: int, width: int) -> int:
    """With batches of `width`, and without its data."""
    parameters, units = architecture.parameters, sum(architecture.sizes)
    state = parameters * (1 + len(OPTIMISERS[training.optimizer].memory))
    values = (
        # The checkpoints, the state itself, the next one, and one that was resumed from.
        (capacity(8 * state) + 4) * state
        # The gradient and its kin, for each width of batch and for the example that is followed.
        + 10 * parameters
        # z, a, δ and their kin: for training, for a narrower last batch, and for the step on show.
        + 4 * units * min(2 * width, examples)
        + 6 * units * width
        # Scoring and drawing go forward only, a chunk at a time, and drawing is in float32.
        + 6 * min(VALUES_AT_ONCE, units * examples)
        + 3 * min(VALUES_AT_ONCE, units * PICTURE_POINTS)
        + examples * (2 * architecture.sizes[-1] + 4)
    )
    # A run that has a mistake is shown beside one that has none.
    return 8 * values * (2 if training.mistakes else 1)
