"""Turns a lesson's Markdown into HTML, with its LaTeX as MathML. Raw HTML stays text."""

from collections.abc import Iterator
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# LaTeX can also ask for links and styles, which a lesson's mathematics has no use for.
UNWANTED = ("href", "style", "class", "id", "xmlns")


def _mathml(latex: str, is_block: bool = False) -> str | None:
    """None if it cannot be read."""
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(latex, display="block" if is_block else "inline")
    except Exception:
        return None
    for element in math.iter():
        # The converter leaves its symbols as entities, and an unknown command as it was typed.
        if (element.text or "").startswith("\\"):
            return None
        element.text = element.text and unescape(element.text)
        element.attrib = {name: v for name, v in element.attrib.items() if name not in UNWANTED}
    if is_block:
        math.set("tabindex", "0")  # A long one scrolls, and the keyboard must reach it.
    return tostring(math, "unicode", short_empty_elements=False)


def _typeset(latex: str, options: dict[str, Any]) -> str:
    return _mathml(latex, options["display_mode"]) or escape(f"${latex}$")


# With these rules, "from $5 to $10" is no formula.
MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        renderer=_typeset,
    )
)


def unreadable_latex(text: str) -> Iterator[str]:
    for block in MARKDOWN.parse(text):
        for token in (block, *(block.children or ())):
            if token.type.startswith("math_") and not _mathml(token.content):
                yield token.content.strip()
