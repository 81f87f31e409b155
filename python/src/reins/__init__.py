"""The Python client for Reins: chat options, render, report and feedback."""

from ._client import AsyncReins, Reins
from ._errors import (
    AuthenticationError,
    InvalidRequestError,
    NotFoundError,
    RateLimitError,
    ReinsError,
    ServerError,
    UnreachableError,
)
from ._options import ChatOptions, chat_options
from ._types import Feedback, ModelOptions, Outcome, PromptModel, PromptSchemas, Rendered, RenderRequest, Reported, Turn

__version__ = "0.1.0"

__all__ = [
    "AsyncReins",
    "AuthenticationError",
    "ChatOptions",
    "Feedback",
    "InvalidRequestError",
    "ModelOptions",
    "NotFoundError",
    "Outcome",
    "PromptModel",
    "PromptSchemas",
    "RateLimitError",
    "Reins",
    "ReinsError",
    "RenderRequest",
    "Rendered",
    "Reported",
    "ServerError",
    "Turn",
    "UnreachableError",
    "chat_options",
]
