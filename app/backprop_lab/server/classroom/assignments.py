"""What can be assigned, and each student's own version of it."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.model import Model
from backprop_lab.data.builtin import BUILTINS
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.sources import source_of
from backprop_lab.runs.spec import BuiltInData, BuiltInName, Spec
from backprop_lab.server.store.coursework import Assignment
from backprop_lab.server.store.keys import digest, new_id
from backprop_lab.server.store.students import Student
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from backprop_lab.teaching.diagnosis.snippets import snippets
from backprop_lab.teaching.lessons.library import Library
from backprop_lab.teaching.lessons.marking import LAYOUTS, in_each_notation


class LessonAssignment(Model):
    kind: Literal["lesson"]
    lesson: Annotated[str, Field(max_length=200)]


class GradientAssignment(Model):
    kind: Literal["gradient"]
    problem: HandoutRequest = HandoutRequest()
    """Each student's seed takes the place of this one's."""

    def spec(self, seed: int) -> Spec:
        return handout(self.problem.model_copy(update={"seed": seed}))

    def title(self) -> str:
        problem = self.problem
        sizes = "-".join(map(str, [problem.inputs, *problem.hidden, problem.outputs]))
        activation = problem.activation if problem.hidden else problem.output
        extras = ", over a batch" * problem.batch + ", with a penalty" * problem.penalty
        extras += ", with no biases" * (problem.biases == "none")
        return f"The gradient of a {sizes} {activation.replace('_', ' ')} network{extras}"


class ChallengeAssignment(Model):
    kind: Literal["challenge"]
    data: BuiltInName
    accuracy: Annotated[float, Field(gt=0, le=1)] = 0.95
    """On the test examples, or on the training ones if there are none."""
    max_parameters: Annotated[int, Field(ge=2, le=200_000)] = 60
    max_epochs: Annotated[int, Field(ge=1, le=20_000)] = 2000

    def spec(self, seed: int) -> Spec:
        return Spec(data=source_of(BuiltInData(builtin=self.data, seed=seed)).data, seed=seed)

    def title(self) -> str:
        return (
            f"{100 * self.accuracy:g}% on {BUILTINS[self.data].label} with at most "
            f"{self.max_parameters:,} parameters, within {self.max_epochs:,} epochs"
        )


AnyAssignment = Annotated[
    LessonAssignment | GradientAssignment | ChallengeAssignment, Field(discriminator="kind")
]
_TASK = TypeAdapter[AnyAssignment](AnyAssignment)


def task_of(assignment: Assignment) -> AnyAssignment:
    return _TASK.validate_json(assignment.task)


def lesson_topic(lesson_id: str) -> str:
    return f"lesson:{lesson_id}"


def own_seed(student: Student, assignment: Assignment) -> int:
    return int(digest(f"{student.seed} {assignment.id}")[:7], 16)


def draw_up(task: AnyAssignment, lessons: Library) -> Assignment:
    """Refuses a task that no student could do."""
    id, text = new_id(), task.model_dump_json()
    if isinstance(task, LessonAssignment):
        if not (lesson := lessons.get(task.lesson)):
            raise RefusedError("lesson", "there is no such lesson")
        questions = sum(step.question is not None for step in lesson.steps)
        return Assignment(id, lesson.title, lesson_topic(lesson.id), questions, text)
    if isinstance(task, GradientAssignment):
        task.spec(0)
    elif not BUILTINS[task.data].classes:
        raise RefusedError("data", "a challenge needs a set with classes, to have an accuracy")
    return Assignment(id, task.title(), id, 1, text)


def hand_out(task: AnyAssignment, seed: int, limits: Limits) -> dict[str, Any]:
    if isinstance(task, LessonAssignment):
        return {"lesson": task.lesson, "spec": None}
    spec = task.spec(seed)
    if isinstance(task, GradientAssignment):
        code = in_each_notation([*LAYOUTS], lambda name: {"code": snippets(spec, LAYOUTS[name])})
        return {"spec": spec.model_dump(), **code}
    return task.model_dump() | {"spec": resolve(spec, limits).spec.model_dump()}
