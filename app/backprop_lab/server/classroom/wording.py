"""What people may type as a name or a prompt."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from backprop_lab.server.store.names import appearance

# Some scripts and emoji need these; other invisible characters can disguise a name.
JOINERS = "\u180e\u200c\u200d"


def _one_line(text: str) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in JOINERS for c in line):
        raise ValueError("it cannot have invisible characters")
    if not appearance(line):
        raise ValueError("it cannot be empty")
    return line


Name = Annotated[str, Field(max_length=60), AfterValidator(_one_line)]
Prompt = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]
