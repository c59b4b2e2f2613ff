"""Rewrites a lesson's text, which is written with Θ, for a reader who uses W and b.

With Θ the input is layer 1, and a matrix has the number of the layer that feeds it. With W and b
the input is x, and a matrix has the number of the layer that it feeds. So a numbered matrix keeps
its number, while a numbered layer loses one.
"""

import re
from unicodedata import normalize

from backprop_lab.explain.code.variables import Notation

ALTERNATIVES = re.compile(r"\[\[((?:(?!\]\]).)*?)\|\|(.*?)\]\]", re.DOTALL)
LAYER_IN_WORDS = re.compile(r"\b([Ll]ayer) (\d+)\b")
IN_UNICODE = re.compile(
    r"(?P<letter>[ΘΔ]|[zaZAδ](?=⁽))(?:⁽(?P<layer>[⁰-⁹¹²³ˡᴸ⁺⁻]+)⁾)?"
    r"(?P<after>(?:[₀-₉ᵢⱼₖ]+,(?=[₀-₉ᵢⱼₖ]))?[₀-₉ᵢⱼₖ]*)"
)
_BELOW = r"_(?:\{[^{}]*\}|\w)"
IN_LATEX = re.compile(
    rf"(?P<letter>\\(?:Theta|Delta|delta)(?![A-Za-z])|(?<![A-Za-z\\])[zaZA](?=[_^]))"
    rf"(?P<before>{_BELOW})?(?:\^\{{\((?P<layer>[^()]+)\)\}})?(?P<after>{_BELOW})?"
)
RAISED = str.maketrans("0123456789lL+-", "⁰¹²³⁴⁵⁶⁷⁸⁹ˡᴸ⁺⁻")
LOWERED = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")


def _number(layer: str, is_matrix: bool) -> str:
    """A letter such as l still stands for the same layer, so there the matrix's number moves."""
    found = re.fullmatch(r"([A-Za-z]?)([-+]?\d+)?", layer.replace(" ", ""))
    if not found or not layer:
        return layer
    letter, offset = found[1], int(found[2] or 0)
    if not letter:
        return str(offset - (not is_matrix))
    offset += is_matrix
    return f"{letter}{offset:+}" if offset else letter


def _renamed(letter: str, layer: str, below: str) -> tuple[str, str, str]:
    """The same three parts, with W and b."""
    is_matrix = letter.removeprefix("\\") in ("Θ", "Theta", "Δ", "Delta")
    if letter in "aA" and layer == "1":
        return "x" if letter == "a" else "X", "", below
    bias = is_matrix and re.fullmatch(r"(\w+),\s*0|(\w)0", below)
    if letter in ("Θ", "\\Theta"):
        letter = "b" if bias else "W"
    elif bias:
        letter += "b" if letter == "Δ" else " b"
    return letter, _number(layer, is_matrix), bias[1] or bias[2] if bias else below


def _unicode(found: re.Match[str]) -> str:
    layer, below = (normalize("NFKC", found[part] or "") for part in ("layer", "after"))
    letter, layer, below = _renamed(found["letter"], layer.replace("−", "-"), below)
    return letter + (layer and f"⁽{layer.translate(RAISED)}⁾") + below.translate(LOWERED)


def _latex(found: re.Match[str]) -> str:
    below = (found["before"] or found["after"] or "").strip("_{}")
    letter, layer, below = _renamed(found["letter"], found["layer"] or "", below)
    if letter == found["letter"] and not layer:
        return found[0]
    # Without a space, the new letter would become part of a command such as \partial before it.
    space = " " * found.string[: found.start()][-1:].isalpha()
    return space + letter + (layer and f"^{{[{layer}]}}") + (below and f"_{{{below}}}")


def _with_w(text: str) -> str:
    text = LAYER_IN_WORDS.sub(lambda found: f"{found[1]} {int(found[2]) - 1}", text)
    return IN_LATEX.sub(_latex, IN_UNICODE.sub(_unicode, text))


def written_in(notation: Notation, text: str) -> str:
    """Where symbols are not enough, the text gives both wordings: [[with Θ || with W and b]].

    >>> written_in("wb", "δ⁽³⁾₁ goes back through Θ⁽²⁾₁₂, [[not Θ⁽²⁾₁₀ || never b]]")
    'δ⁽²⁾₁ goes back through W⁽²⁾₁₂, never b'
    """
    *pieces, last = ALTERNATIVES.split(text)
    shared = str if notation == "theta" else _with_w
    triples = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    return "".join(
        shared(before) + (theta if notation == "theta" else w).strip()
        for before, theta, w in triples
    ) + shared(last)
