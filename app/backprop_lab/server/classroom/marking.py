"""Marks an assignment from the server's own results, never from a figure that was sent."""

from dataclasses import dataclass, replace
from functools import partial
from time import process_time
from typing import Annotated, Any

from pydantic import Field

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import parse
from backprop_lab.base.model import Model
from backprop_lab.explain.code.variables import Notation
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot
from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.classroom import assignments
from backprop_lab.server.classroom.control import Setup
from backprop_lab.server.classroom.locks import check_run
from backprop_lab.server.jobs.workers import Workers
from backprop_lab.server.store.keys import digest
from backprop_lab.teaching.diagnosis.diagnose import diagnose
from backprop_lab.teaching.lessons.marking import LAYOUTS, UNKNOWN_BUG, mistake_names

# Retraining gives up its worker this often, so that other students' answers get their turn.
TURN_SECONDS = 0.25
MOST_TURNS = 240


class Submission(Model):
    answer: Annotated[str, Field(max_length=100_000)] | None = None
    """For a gradient: the text that the student's code printed."""
    notation: Notation = "theta"
    """For a gradient: that of the hand-out which the code was given."""
    snapshot: Snapshot | None = None
    """For a challenge."""


@dataclass(frozen=True)
class Result:
    correct: bool
    text: str
    answer: str
    """What is kept of the submission."""
    mistake: str | None = None
    diagnosis: dict[str, Any] | None = None


def without_answer(diagnosis: dict[str, Any] | None) -> dict[str, Any] | None:
    if not diagnosis or diagnosis["verdict"] == "correct":
        return diagnosis
    return {name: value for name, value in diagnosis.items() if name != "expected"}


def _mark_gradient(
    task: assignments.GradientAssignment, seed: int, body: bytes, limits: Limits
) -> Result:
    sent = parse(Submission, body)
    if (answer := sent.answer) is None:
        raise RefusedError("answer", "paste the gradient that your code printed")
    found = diagnose(task.spec(seed), answer, limits, LAYOUTS[sent.notation])
    if found.verdict == "correct":
        return Result(True, "That is the gradient.", answer, diagnosis=found.model_dump())
    names = mistake_names(found)
    text = f"Your numbers show a mistake: {names}." if names else UNKNOWN_BUG
    return Result(False, text, answer, names or None, without_answer(found.model_dump()))


def _start(
    task: assignments.ChallengeAssignment,
    seed: int,
    body: bytes,
    setup: Setup | None,
    limits: Limits,
) -> tuple[Snapshot, int]:
    """The student's run at step 0, and the step that they say it has reached."""
    if (sent := parse(Submission, body).snapshot) is None:
        raise RefusedError("snapshot", "send the run to be marked")
    if not sent.step:
        raise RefusedError("snapshot", "the network has not been trained yet; press Play first")
    spec, given = sent.spec, task.spec(seed).data
    if spec.network.theta or any(edit.weights for edit in sent.edits):
        raise RefusedError("snapshot", "weights must be learnt, not typed in; reset the run")
    problem = resolve(spec, limits) if type(spec.data) is type(given) else None
    if not problem or problem.spec.data.model_dump(exclude={"features"}) != given.model_dump(
        exclude={"features"}
    ):
        cause = "use the challenge's own data, changing only its inputs; open the challenge again"
        raise RefusedError("snapshot", cause)
    edits = [edit for edit in sent.edits if edit.step <= sent.step]
    start = take_snapshot(Run(problem)).model_copy(update={"edits": edits})
    if setup:
        check_run(setup, restore(start, limits))
    return start, sent.step


def _retrain(
    task: assignments.ChallengeAssignment, saved: Snapshot, step: int, limits: Limits
) -> Snapshot | Result:
    """One turn: the result, or where the next turn starts."""
    run = restore(saved, limits)
    parameters, epochs = run.problem.architecture.parameters, run.timeline.progress(step)
    summary = f"{parameters:,} parameters and {epochs:,.6g} epochs"
    if parameters > task.max_parameters:
        text = f"It has {parameters:,} parameters; the most allowed is {task.max_parameters:,}."
        return Result(False, text, summary)
    if epochs > task.max_epochs:
        text = f"It has trained for more than the {task.max_epochs:,} epochs allowed; rewind it."
        return Result(False, text, summary)
    run.train_for(TURN_SECONDS, step, process_time)
    figures = run.settle().figures
    if run.step < step and not run.diverged:
        return take_snapshot(run)
    accuracy = figures.train_accuracy if figures.test_accuracy is None else figures.test_accuracy
    summary = f"{accuracy or 0:.1%} with {summary}"
    text = f"Trained again on the server, it reaches {summary}. The goal is {task.accuracy:.1%}."
    return Result((accuracy or 0) >= task.accuracy, text, summary)


async def mark(
    task: assignments.AnyAssignment, seed: int, body: bytes, setup: Setup | None, workers: Workers
) -> Result:
    """A challenge must keep to the locks of `setup`, which is the one now in force."""
    weight = weight_of_json(body)
    if isinstance(task, assignments.GradientAssignment):
        return await workers.sized(partial(_mark_gradient, task, seed, body), weight)
    if not isinstance(task, assignments.ChallengeAssignment):
        raise RefusedError("id", "a lesson is answered step by step, in the lab")
    saved, step = await workers.sized(partial(_start, task, seed, body, setup), weight)
    # Two runs can have the same summary, and only the same run sent again is no new attempt.
    fingerprint = digest(f"{step} {saved.model_dump_json(include={'spec', 'edits'})}")
    for _ in range(MOST_TURNS):
        outcome = await workers.long(partial(_retrain, task, saved, step))
        if isinstance(outcome, Result):
            return replace(outcome, answer=f"{outcome.answer} {fingerprint}")
        saved = outcome
    raise RefusedError("snapshot", "it takes too long to mark; use larger batches or fewer epochs")
