from typing import Any


class ReinsError(Exception):
    """Any failure. `message` gives the cause and the fix, and `status` is 0 where no answer came."""

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        request_id: str | None = None,
        param: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.request_id = request_id
        self.param = param
        self.retry_after = retry_after

    def __reduce__(self) -> tuple[Any, ...]:
        # Task queues and process pools pickle an error.
        return type(self), (self.status, self.code, self.message), self.__dict__


class InvalidRequestError(ReinsError):
    """The request must change. `param` names the field, if one is at fault."""


class AuthenticationError(ReinsError):
    """The key is missing, wrong, or may not do this."""


class NotFoundError(ReinsError):
    """No such prompt is live, or no such turn was recorded."""


class RateLimitError(ReinsError):
    """The key is past a limit. `retry_after` is in seconds."""


class ServerError(ReinsError):
    """Reins failed, or something else answered in its place."""


class UnreachableError(ReinsError):
    """No answer came."""


def error_class(status: int) -> type[ReinsError]:
    named = {401: AuthenticationError, 403: AuthenticationError, 404: NotFoundError, 429: RateLimitError}
    return named.get(status, InvalidRequestError if status < 500 else ServerError)
