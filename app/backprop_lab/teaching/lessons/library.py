"""Reads lessons from their files: the built-in ones, then a teacher's own."""

import logging
import re
import tomllib
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.runs.limits import Limits
from backprop_lab.teaching.lessons.lesson import Lesson
from backprop_lab.teaching.lessons.oversights import oversights
from backprop_lab.teaching.lessons.vetting import faults

log = logging.getLogger(__name__)

BUILT_IN = Path(__file__).with_name("builtin")

Library = dict[str, Lesson]
"""By id, in the order in which they are offered."""


def lesson_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise RefusedError(str(folder), "there is no such folder of lessons")
    if not (paths := sorted(folder.glob("*.toml"))):
        raise RefusedError(str(folder), "there is no lesson (a .toml file) in this folder")
    return paths


def read_lesson(path: Path) -> Lesson:
    """Its id is the file's name, without the number that puts it in order."""
    try:
        fields = tomllib.loads(path.read_text("utf-8-sig"))
        return Lesson.model_validate({"id": re.sub(r"^\d+-", "", path.stem)} | fields)
    except ValidationError as error:
        cause = describe_errors(error.errors(), Lesson)
        cause = re.sub(
            r"\bsteps\.(\d+)(\.?)", lambda m: f"step {int(m[1]) + 1}{m[2] and ', '}", cause
        )
        raise RefusedError(str(path), cause) from None
    except (OSError, RecursionError, ValueError) as error:
        raise RefusedError(str(path), str(error)) from None


@cache
def load_library(folder: Path | None = None) -> Library:
    library: Library = {}
    for path in [*lesson_files(BUILT_IN), *(lesson_files(folder) if folder else [])]:
        lesson = read_lesson(path)
        if library.setdefault(lesson.id, lesson) is not lesson:
            raise RefusedError(str(path), f"there is already a lesson “{lesson.id}”; rename it")
    return library


def check_folder(folder: Path, limits: Limits, every_seed: bool = True) -> int:
    """Refuses with all that is wrong in its lessons, a line each; else says how many there are.

    Without `every_seed` it is the quick check of a server that is starting. That only warns of
    an oversight, since the lesson can still be taken.
    """
    paths, lines = lesson_files(folder), []
    for path in paths:
        try:
            lesson = read_lesson(path)
        except RefusedError as error:
            lines.append(str(error))
            continue
        found = list(faults(lesson, limits, None if every_seed else [0]))
        for oversight in oversights(lesson, limits):
            if every_seed:
                found.append(oversight)
            else:
                log.warning("%s: %s", path, oversight)
        lines += [f"{path}: {fault}" for fault in found]
    if lines:
        raise RefusedError("", "\n".join(lines))
    return len(paths)
