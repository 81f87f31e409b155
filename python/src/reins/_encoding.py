import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ._types import PromptModel


def _jsonable(value: object) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=isinstance(value, PromptModel))
    return dict(value) if isinstance(value, Mapping) else to_jsonable_python(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_jsonable)


def encode(body: object) -> bytes:
    # Half an emoji has no UTF-8, and becomes JSON's own escape for it.
    return _ENCODER.encode(body).encode(errors="backslashreplace")


def given(fields: Mapping[str, object]) -> dict[str, Any]:
    """None means unset."""
    return {name: value for name, value in fields.items() if value is not None}
