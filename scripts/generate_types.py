"""Writes the page's types from the server's models. With --check, fails if they are stale."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import LiteralSchema

from backprop_lab.explain.code.listing import Line
from backprop_lab.explain.health import Notice
from backprop_lab.explain.statistics import LayerHistograms
from backprop_lab.live.messages import Command
from backprop_lab.runs import spec
from backprop_lab.runs.edits import Place
from backprop_lab.runs.figures import Figures
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.presets import Preset
from backprop_lab.runs.problem import Tuning
from backprop_lab.server.web.catalogue import Rules
from backprop_lab.teaching.diagnosis.explanation import Diagnosis

ROOT = Path(__file__).parents[1]
TARGET = ROOT / "static/js/models.d.ts"
BANNER = "// Generated from the server's models by `make types`. The browser never loads this file."

# Whatever these models contain is generated along with them.
MODELS = (
    Diagnosis | Figures | LayerHistograms | Limits | Line | Notice | Place | Preset | Rules | Tuning
)
# The page only handles these with every field filled in, though the server has defaults for some.
COMPLETE = ("Drawing", "Explanation", "Limits", "Line", "Preset", "Rules", "Snapshot", "Subject")
TABLE_NAMES: tuple[Any, ...] = (
    spec.BuiltInName,
    spec.HiddenName,
    spec.InitName,
    spec.LossName,
    spec.MistakeName,
    spec.OptimiserName,
    spec.OutputName,
)


class PageSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """A field with a title would become a type of its own."""
        return False

    def literal_schema(self, schema: LiteralSchema) -> JsonSchemaValue:
        """The page learns a table's names from the catalogue, so a new entry changes no type."""
        if any(tuple(schema["expected"]) == names.__args__ for names in TABLE_NAMES):
            return {"type": "string"}
        return super().literal_schema(schema)


def merge_kinds_of_data(definitions: dict[str, Any]) -> None:
    """The page tells the kinds apart by which fields are there, which a union would not allow."""
    kinds = [definitions.pop(name) for name in ("UploadData", "InlineData", "BuiltInData")]
    fields = {name: field for kind in kinds for name, field in kind["properties"].items()}
    definitions["Data"] = {"title": "Data", "type": "object", "properties": fields}
    definitions["Spec"]["properties"]["data"] = {"$ref": "#/$defs/Data"}


def json_schema() -> dict[str, Any]:
    commands = TypeAdapter(Command).json_schema(schema_generator=PageSchema)
    others = TypeAdapter(MODELS).json_schema(schema_generator=PageSchema)
    definitions = commands.pop("$defs") | others.pop("$defs")
    merge_kinds_of_data(definitions)
    for name, model in definitions.items():
        model["additionalProperties"] = False
        if name in COMPLETE:
            model["required"] = list(model["properties"])
        for field in model["properties"].values():
            # With anything beside it, a reference would become a numbered copy of its model.
            if "$ref" in field:
                for key in field.keys() - {"$ref"}:
                    del field[key]
            # The generator reads a tuple only in the form that JSON Schema had before 2020.
            if "prefixItems" in (items := field.get("items", {})):
                items["items"] = items.pop("prefixItems")
    # The generator writes only the types that can be reached from the root.
    roots = [commands | {"title": "Command"}, *others["anyOf"]]
    return {"title": "AnyModel", "anyOf": roots, "$defs": definitions}


def typescript() -> str:
    options = ["--ignoreMinAndMaxItems", "--style.printWidth=100"]
    return subprocess.run(
        [ROOT / "node_modules/.bin/json2ts", f"--bannerComment={BANNER}", *options],
        input=json.dumps(json_schema()),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(typescript(), "utf-8")
    elif TARGET.read_text("utf-8") != typescript():
        sys.exit(f"{TARGET.relative_to(ROOT)} no longer matches the server. Run `make types`.")
