"""A diagnosis as text for a terminal, and as HTML for a notebook."""

from collections.abc import Iterator
from html import escape
from textwrap import fill
from typing import Any, Literal

Paragraph = tuple[Literal["h3", "h4", "p", "pre"], str]

HEADLINES = {
    "correct": "Your gradient is correct.",
    "ambiguous": "Your gradient could be right, or transposed by mistake.",
    "unknown": "Your gradient is wrong, and no small change to the right code explains it.",
    "error": "Your function gave no gradient to check.",
}


def _headline(diagnosis: Any) -> str:
    if diagnosis.verdict != "mistake":
        return HEADLINES[diagnosis.verdict]
    if diagnosis.mistakes[0].conventions:
        return "Your gradient is not that of this cost, but it is right by another convention."
    count = len(diagnosis.mistakes)
    return "Your gradient is wrong." + f" {count} explanations fit it." * (count > 1)


def _labelled(label: str, lines: str) -> str:
    return f"{label:7}" + lines.replace("\n", "\n" + " " * 7)


def paragraphs(diagnosis: Any) -> Iterator[Paragraph]:
    yield "h3", _headline(diagnosis)
    for number, mistake in enumerate(diagnosis.mistakes):
        for place, part in enumerate(mistake.parts):
            yield "h4", ("And: " if place else "Or: " if number else "") + part.label
            yield "p", part.does
            yours = [_labelled("Yours:", part.yours)] if part.yours else []
            yield "pre", "\n".join([*yours, _labelled("Right:", part.right or part.should)])
        if conventions := mistake.conventions:
            words = " and ".join(each.words for each in conventions)
            meant = "that" if mistake.parts[0].id == "other_convention" else words
            yield (
                "p",
                f"If you meant {meant}, check with conventions={[c.id for c in conventions]}.",
            )
    if fault := getattr(diagnosis, "fault", None):
        first, *details = fault.splitlines()
        yield "p", first
        if details:
            yield "pre", "\n".join(details)
    elif diagnosis.unknown:
        yield "p", diagnosis.unknown["text"]
    yield from (("p", note) for note in getattr(diagnosis, "notes", ()))


def as_text(diagnosis: Any) -> str:
    def shown(tag: str, text: str) -> str:
        if tag == "pre":
            return "    " + text.replace("\n", "\n    ")
        return "\n" * (tag == "h4") + fill(text, 88)

    return "\n".join(shown(*paragraph) for paragraph in paragraphs(diagnosis))


def as_html(diagnosis: Any) -> str:
    colour = "#2e9e5b" if diagnosis.verdict == "correct" else "#d9480f"
    body = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in paragraphs(diagnosis))
    return f'<div style="border-left: 4px solid {colour}; padding: 0 1em">{body}</div>'
