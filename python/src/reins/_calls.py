"""What each call sends and how its answer is read. No I/O, so the sync and async clients share all of it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from time import time
from typing import Any, Generic, TypeVar

import httpx
from pydantic.alias_generators import to_camel

from ._encoding import encode, given
from ._types import Feedback, Outcome, PromptSchemas, Rendered, RenderRequest, Reported

Result = TypeVar("Result")

_REPORTED_FIELDS = ("conversation", "channel", "scenario", "input", "facts")


@dataclass(frozen=True)
class Call(Generic[Result]):
    path: str
    content: bytes | None
    read: Callable[[httpx.Response], Result]
    repeatable: bool = True
    """Sending it twice does no harm."""
    idempotency_key: str | None = None


def _in_camel_case(fields: Mapping[str, object]) -> dict[str, Any]:
    return {to_camel(name) if "_" in name else name: value for name, value in given(fields).items()}


def render(prompt: str, request: RenderRequest) -> Call[Rendered]:
    fields = given(request)
    started = fields.pop("conversation_started_at", None)
    body = {
        **fields.pop("parameters", {}),
        "model": prompt,
        "messages": fields.pop("messages", []),
        # Even when empty, this says that the app keeps the conversation.
        "history": fields.pop("history", []),
        "conversationStartedAt": started and round(started.timestamp() * 1000),
        "user": fields.pop("user", None),
        "reins": fields,
    }
    content = encode(body)

    def read(response: httpx.Response) -> Rendered:
        known = {"render_id": response.headers["x-request-id"], "request_json": content}
        return Rendered.model_validate({**response.json(), **known})

    return Call("render", content, read)


def report(rendered: Rendered, outcome: Outcome) -> Call[Reported]:
    happened = _in_camel_case(outcome)
    key = happened.pop("idempotencyKey", None)
    digest = sha256(encode([rendered.render_id, sorted(happened.items())])).hexdigest()
    request = json.loads(rendered.request_json)
    body = {
        "prompt": rendered.prompt,
        "bundle": rendered.bundle,
        "model": rendered.model,
        "messages": request["history"] + request["messages"],
        "user": request["user"],
        **{name: request["reins"].get(name) for name in _REPORTED_FIELDS},
        "latencyMs": rendered.latencies.setdefault(digest, max(round((time() - rendered.rendered_at) * 1000), 0)),
        **happened,
    }
    return Call("turns", encode(body), _read_report, idempotency_key=key or digest)


def _read_report(response: httpx.Response) -> Reported:
    return Reported.model_validate_json(response.content)


def feedback(signals: Feedback) -> Call[None]:
    body = _in_camel_case(signals)
    ids = {name: str(body[name]) for name in ("user", "conversation") if name in body}
    return Call("feedback", encode(body | ids), _read_feedback, repeatable=False)


def _read_feedback(response: httpx.Response) -> None:
    # A proxy's sign-in page is a 200 too.
    response.json()


def schemas() -> Call[list[PromptSchemas]]:
    return Call("schemas", None, lambda response: [PromptSchemas(**item) for item in response.json()["items"]])
