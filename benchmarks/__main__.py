"""Prints one table: `python -m benchmarks [SECTION[:SCENE] …]`."""

import sys
from importlib import import_module

from benchmarks.table import HEADING

SECTIONS = ["training", "page", "keeping", "features", "classroom", "load"]

print(HEADING)
for argument in sys.argv[1:] or SECTIONS:
    section, *scenes = argument.split(":")
    for row in import_module(f"benchmarks.{section}").rows(*scenes):
        print(row, flush=True)
