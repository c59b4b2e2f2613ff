"""How a name looks. Like letters of different alphabets, such as A and А, stay different."""

import re
import unicodedata

# Unicode counts these as letters or symbols, but they are drawn as gaps: Hangul's fillers, the
# empty Braille cell and a musical placeholder.
_GAPS = re.compile("[\u115f\u1160\u3164\uffa0\u2800\U0001d159]")
# Joiners, variation selectors and the like, and the places that Unicode keeps for more of them.
_UNSEEN = re.compile(
    "[\u034f\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2065\ufe00-\ufe0f"
    "\ufff0-\ufffc\U000e0000-\U000e0fff]"
)


def appearance(name: str) -> str:
    """What is left without capitals, typefaces and unseen characters. It is only for comparing."""
    seen = _GAPS.sub(" ", _UNSEEN.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", seen).casefold().split())
