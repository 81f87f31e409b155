"""Pydantic models from the prompts' schemas. The writing is datamodel-code-generator's."""

import re
from typing import Any

from datamodel_code_generator import DataModelType, Formatter, InputFileType, LiteralType, PythonVersion, generate

from ._types import PromptSchemas

HEADER = "# Written by `python -m reins types` from the live prompts. Do not edit it."

_HOLD_NAMES = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_HOLD_DATA = {"const", "enum", "default"}
# The first would name a type or move its references. The generator would obey the rest, and import what they name.
_LEFT_OUT = re.compile(r"(title|examples|\$?id|\$schema)$|x-|custom")
# Others need a further package, as `email` does, or rewrite the value, as `uri` does.
_FORMATS = ("date", "date-time", "uuid")


def _embed(schema: Any, base: str) -> Any:
    """The schema as it must read at `base`, in a document that holds them all."""
    if isinstance(schema, list):
        return [_embed(each, base) for each in schema]
    if not isinstance(schema, dict):
        return schema
    embedded: dict[str, Any] = {}
    for key, value in schema.items():
        if key in _HOLD_NAMES:
            embedded[key] = {name: _embed(each, base) for name, each in value.items()}
        elif key == "$ref":
            if value == "#" or value.startswith("#/"):
                embedded[key] = base + value[1:]
        elif not _LEFT_OUT.match(key) and (key != "format" or value in _FORMATS):
            embedded[key] = value if key in _HOLD_DATA else _embed(value, base)
    return embedded


def _class_name(prompt: str) -> str:
    words = "".join(each if each != "_" and f"_{each}".isidentifier() else " " for each in prompt).split()
    name = "".join(word[0].upper() + word[1:] for word in words)
    return name if name.isidentifier() else f"Prompt{name}"


def prompt_types(prompts: list[PromptSchemas]) -> str:
    """The text of a module with `SupportInput` and `SupportOutput` for the prompt `support`, and so on."""
    models: dict[str, Any] = {}
    taken: set[str] = set()
    for each in prompts:
        name = stem = _class_name(each.prompt)
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}{number}"
        taken.add(name)
        if each.input:
            # So that a misspelt field is refused.
            schema = {"additionalProperties": False, **each.input, "description": f"The input of {each.prompt}"}
            models[f"{name}Input"] = _embed(schema, f"#/$defs/{name}Input")
        base = f"#/$defs/{name}Output"
        if len(each.outputs) == 1:
            models[f"{name}Output"] = _embed(each.outputs[0], base)
        elif each.outputs:
            kinds = [_embed(output, f"{base}/anyOf/{at}") for at, output in enumerate(each.outputs)]
            models[f"{name}Output"] = {"anyOf": kinds}
    if not models:
        return f"{HEADER}\n"
    module = generate(
        {"$defs": models},
        input_file_type=InputFileType.JsonSchema,
        output_model_type=DataModelType.PydanticV2BaseModel,
        target_python_version=PythonVersion.PY_310,
        base_class="reins.PromptModel",
        custom_file_header=HEADER,
        formatters=[Formatter.BUILTIN],
        allow_remote_refs=False,
        skip_root_model=True,
        collapse_root_models=True,
        enum_field_as_literal=LiteralType.All,
        use_annotated=True,
        field_constraints=True,
        use_schema_description=True,
        use_double_quotes=True,
    )
    return f"{module}\n"
