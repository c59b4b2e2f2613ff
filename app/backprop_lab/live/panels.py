"""The inspector's part of a frame: exact values for what is inspected, and the run's health."""

from dataclasses import asdict
from functools import cached_property

from backprop_lab.explain.code.listing import listing
from backprop_lab.explain.health import Examiner, Notice
from backprop_lab.explain.subject import ShownStep, Subject, usual_subject
from backprop_lab.explain.tables import tables
from backprop_lab.explain.working import working
from backprop_lab.live.messages import View
from backprop_lab.live.sent import SentParts
from backprop_lab.live.wire import Frame
from backprop_lab.runs.run import Run
from backprop_lab.runs.slicer import Clock

# While a run plays, nobody can read these any faster.
READING_INTERVAL, HEALTH_INTERVAL, NOTICE_INTERVAL = 0.2, 0.5, 1


class Panels:
    def __init__(self, run: Run, clock: Clock) -> None:
        self._run, self._is_due = run, SentParts(clock)
        self._notices: list[Notice] = []

    @cached_property
    def _examiner(self) -> Examiner:
        return Examiner(self._run)

    def notices(self, fast: bool) -> list[Notice]:
        if self._is_due("examined", (self._run.step, self._run.timeline), NOTICE_INTERVAL * fast):
            self._notices = self._examiner.notices()
        return self._notices

    def add(self, frame: Frame, step: ShownStep, view: View, fast: bool) -> None:
        if view.panel is None:
            return
        run, phase = self._run, frame.header["phase"]
        weights = run.step, run.timeline
        if self._is_due("notices", notices := self.notices(fast)):
            frame.header["notices"] = [asdict(notice) for notice in notices]
        if view.panel == "health" and self._is_due("health", weights, HEALTH_INTERVAL * fast):
            frame.header["histograms"] = self._examiner.histograms()
        if view.panel == "code" and self._is_due(
            "code", (run.trainer, view.language, view.notation)
        ):
            trainer, optimiser = run.trainer, run.problem.spec.training.optimizer
            lines = listing(
                trainer.architecture, trainer.objective, optimiser, view.language, view.notation
            )
            frame.header["code"] = [asdict(line) for line in lines]
        identity = weights, phase, view.model_copy(update={"focus": None})
        if self._is_due("inspector", identity, READING_INTERVAL * fast):
            subject = view.subject or usual_subject(phase, len(run.problem.architecture.sizes))
            self._add_inspector(frame, step, view, subject)

    def _add_inspector(
        self, frame: Frame, step: ShownStep, view: View, subject: Subject | None
    ) -> None:
        inspected: dict[str, object] = {"subject": subject and subject.model_dump()}
        frame.header["inspected"] = inspected
        if view.panel == "working" and subject:
            inspected["rows"] = working(step, subject)
        if view.panel == "matrices":
            last = len(self._run.problem.architecture.sizes)
            about = subject or Subject(layer=2)
            about = Subject(layer=last) if about.kind == "cost" else about
            found = tables(step, about, view.added)
            inspected["layer"] = max(2, about.layer)
            inspected["tables"] = {name: [each.shape, each.corner] for name, each in found.items()}
            for name, table in found.items():
                frame.add(f"table.{name}", table.values)
