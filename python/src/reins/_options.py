import json
from typing import Any
from urllib.parse import quote

from typing_extensions import TypedDict, Unpack

from ._encoding import encode, given
from ._types import Turn


class ChatOptions(TypedDict):
    extra_body: dict[str, Any]
    extra_headers: dict[str, str]


def chat_options(
    *, idempotency_key: str | None = None, dry_run: bool | None = None, **turn: Unpack[Turn]
) -> ChatOptions:
    """Keywords for a call through Reins with the `openai` or `anthropic` client: `create(..., **chat_options(...))`."""
    # Whatever else it holds goes along, so that the server refuses a misspelt field by name.
    fields = given({**turn, "dry_run": dry_run})
    headers = given({"X-User-ID": fields.pop("user", None), "Idempotency-Key": idempotency_key})
    return {
        "extra_body": {"reins": json.loads(encode(fields))},
        "extra_headers": {name: _header(str(value)) for name, value in headers.items()},
    }


def _header(value: str) -> str:
    """The clients send only ASCII, so other text goes in the form of RFC 8187."""
    is_plain = value.isascii() and value.isprintable() and value == value.strip() and not value.startswith("UTF-8''")
    return value if is_plain else f"UTF-8''{quote(value)}"
