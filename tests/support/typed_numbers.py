"""The typed numbers that the server and the page must read alike."""

import json

from tests.support.runs import ROOT

CASES = json.loads((ROOT / "tests/fixtures/typed_numbers.json").read_text("utf-8"))
