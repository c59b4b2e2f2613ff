"""How a name looks, so that none seems blank or seems to be someone else's."""

import re
import unicodedata

# Unicode counts these as letters or symbols, but they are drawn as gaps: Hangul's fillers, the
# empty Braille cell and a musical placeholder.
_GAPS = re.compile("[\u115f\u1160\u3164\uffa0\u2800\U0001d159]")
# Joiners and variation selectors, which have no shape of their own.
_UNSEEN = re.compile(
    "[\u034f\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


def appearance(name: str) -> str:
    """What is left without capitals, typefaces and unseen characters. It is only for comparing."""
    seen = _GAPS.sub(" ", _UNSEEN.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", seen).casefold().split())
