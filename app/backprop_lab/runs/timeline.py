"""Where each step falls in the data, and under which settings, worked out without training."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from backprop_lab.runs.edits import Edit
from backprop_lab.runs.problem import Tuning


@dataclass(frozen=True)
class Stretch:
    """The steps from one edit to the next. `offset` counts the examples used in this epoch."""

    step: int
    epoch: int
    offset: int
    tuning: Tuning
    examples: int

    @property
    def width(self) -> int:
        return self.tuning.batch_width(self.examples)

    def steps_to_epoch_end(self, offset: int) -> int:
        return -((offset - self.examples) // self.width)

    def locate(self, step: int) -> tuple[int, int]:
        """The epochs completed before `step`, and its offset."""
        past_first_epoch = step - self.step - self.steps_to_epoch_end(self.offset)
        if past_first_epoch < 0:
            return self.epoch, self.offset + (step - self.step) * self.width
        epochs, batches = divmod(past_first_epoch, self.steps_to_epoch_end(0))
        return self.epoch + 1 + epochs, batches * self.width

    def first_step(self, epoch: int) -> int:
        if epoch == self.epoch:
            return self.step
        whole_epochs = (epoch - self.epoch - 1) * self.steps_to_epoch_end(0)
        return self.step + self.steps_to_epoch_end(self.offset) + whole_epochs


class Timeline:
    def __init__(self, tuning: Tuning, examples: int, edits: Sequence[Edit] = ()) -> None:
        self.edits = {edit.step: edit for edit in edits}
        self.stretches = [Stretch(0, 0, 0, tuning, examples)]
        for edit in edits:
            last = self.stretches[-1]
            place = last.locate(edit.step)
            self.stretches.append(Stretch(edit.step, *place, edit.retune(last.tuning), examples))

    def at(self, step: int) -> Stretch:
        return self.stretches[bisect_right(self.stretches, step, key=lambda s: s.step) - 1]

    def first_step(self, epoch: int) -> int:
        """The step at which `epoch` epochs are complete."""
        index = bisect_right(self.stretches, (epoch, 0), key=lambda s: (s.epoch, s.offset))
        return self.stretches[index - 1].first_step(epoch)

    def progress(self, step: int) -> float:
        """Epochs, with the fraction of the current one."""
        stretch = self.at(step)
        epoch, offset = stretch.locate(step)
        return epoch + offset / stretch.examples

    def step_near(self, progress: float) -> int:
        """The last step at or before that many epochs."""
        steps = range(self.first_step(int(progress)), self.first_step(int(progress) + 1))
        return steps[bisect_right(steps, progress, key=self.progress) - 1]
