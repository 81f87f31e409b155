from collections.abc import Mapping, Sequence
from datetime import datetime
from time import time
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

Id = str | int | UUID
Values = Mapping[str, Any] | BaseModel
"""A dict, or a model such as a generated input or one of the `openai` package's own."""


class PromptModel(BaseModel):
    """The base of generated types. A field that is left unset is not sent, so the released default applies."""

    model_config = ConfigDict(populate_by_name=True, protected_namespaces=())


class Turn(TypedDict, total=False):
    """What any call may say about a turn."""

    user: Id | None
    """Keeps a customer on one arm of a canary."""
    conversation: Id | None
    input: Values | None
    """Values for the prompt's templates."""
    facts: Values | None
    """What the app knows to be true, for conditions and actions."""
    channel: str | None
    locale: str | None
    device: str | None
    scenario: str | None


class RenderRequest(Turn, total=False):
    messages: Sequence[Values]
    history: Sequence[Values] | None
    """The earlier messages, if `messages` holds only the new ones."""
    conversation_started_at: datetime | None
    """With it, a conversation keeps its arm while a canary grows."""
    parameters: Mapping[str, Any] | None
    """Other fields of OpenAI's request, such as your own `tools`. The prompt's settings win over them."""


class Outcome(TypedDict, total=False):
    """What came of a turn for which the app called the model."""

    reply: str | None
    """What the customer got."""
    reply_before_guards: str | None
    """What the model wrote, if that differs."""
    error: str | None
    model: str | None
    usage: Values | None
    """As Chat Completions gives it."""
    tool_calls: Sequence[Values] | None
    refused_actions: int | None
    latency_ms: float | None
    """By default, the time since `render`."""
    first_token_ms: float | None
    frames: int | None
    idempotency_key: str | None
    """By default, one outcome of one `render` counts once."""


class Feedback(TypedDict, total=False):
    """Names a `request_id`, or a `conversation` to rate its latest turn."""

    request_id: str | None
    conversation: Id | None
    user: Id | None
    rating: Literal[1, 2, 3, 4, 5, "up", "down"] | None
    comment: str | None
    completed: bool | None
    escalated: bool | None
    clicked: bool | None
    events: Mapping[str, bool] | None
    """What happened after the turn, such as `{"converted": True}`. False takes an earlier report back."""
    scores: Mapping[str, float] | None
    """Your own scorers' marks, from 0 to 1."""


class ModelOptions(TypedDict):
    model: str
    messages: list[Any]
    extra_body: dict[str, Any]


class Served(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, frozen=True)

    bundle: str
    """The bundle's fingerprint."""
    arm: Literal["live", "canary"]


class Rendered(Served):
    """The call that Reins would make. It can be pickled, or dumped as JSON, and reported from another process."""

    prompt: str
    reply: str | None = None
    """If set, answer the customer with this and call no model."""
    provider: str
    model: str
    """The provider's name for the model."""
    messages: list[Any]
    parameters: dict[str, Any]
    """The rest of a Chat Completions request: the prompt's settings, over your own."""
    plain: bool
    """True where this conversation may not use emoji."""
    skipped: list[str] = []
    """The guards that did not run, because they would have called a model."""
    render_id: str
    rendered_at: float = Field(default_factory=time)
    request_json: str = Field(repr=False)
    """A copy of what was asked, which `report` sends back."""
    latencies: dict[str, int] = Field(default_factory=dict, repr=False)
    """Of each outcome that was reported, so that reporting it again says exactly the same."""

    @property
    def options(self) -> ModelOptions:
        """For `openai.chat.completions.create(**rendered.options)`."""
        # As keywords, the client would refuse a provider's own settings, such as `enable_thinking`.
        return {"model": self.model, "messages": self.messages, "extra_body": self.parameters}


class Reported(Served):
    request_id: str
    """Takes feedback."""


class PromptSchemas(BaseModel):
    """A live prompt's input and replies, as JSON Schema. A prompt with routes may have several kinds of reply."""

    prompt: str
    input: dict[str, Any] | None = None
    outputs: list[dict[str, Any]]
