"""The address, the key, errors and retries. It sends nothing itself."""

import os
import random
from functools import lru_cache
from typing import Any

import httpx

from ._calls import Call, Result
from ._errors import AuthenticationError, ReinsError, ServerError, UnreachableError, error_class

DEFAULT_URL = "http://127.0.0.1:3000"
# A bundle that is still loading holds a render for up to 5 s.
DEFAULT_TIMEOUT = httpx.Timeout(15, connect=3)
LONGEST_PAUSE_SECONDS = 5

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)

# Parsing is a good part of what a call costs.
_parsed_url = lru_cache(httpx.URL)


def _checked_url(url: str) -> str:
    try:
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host:
            return url.rstrip("/").removesuffix("/v1")
    except httpx.InvalidURL:
        pass
    raise ReinsError(0, "invalid_url", f'"{url}" is not an address such as {DEFAULT_URL}.')


def _checked_key(key: str) -> str:
    if not key:
        raise AuthenticationError(0, "missing_key", 'Pass a runtime key as "key", or set REINS_KEY.')
    # httpx would quote the key in its own error.
    if not (key.isascii() and key.isprintable()):
        raise AuthenticationError(0, "invalid_api_key", "The key holds a character that no key has. Copy it again.")
    return key


class Connection:
    def __init__(self, url: str | None, key: str | None, timeout: float | httpx.Timeout, max_retries: int) -> None:
        self.url = _checked_url(url or os.environ.get("REINS_URL") or DEFAULT_URL)
        """Where Reins serves. It is the `base_url` for Anthropic's client."""
        self.base_url = f"{self.url}/v1"
        """The `base_url` for OpenAI's client."""
        self.key = _checked_key((os.environ.get("REINS_KEY", "") if key is None else key).strip())
        self._timeout = timeout
        self._max_retries = max_retries

    def _request(self, http: httpx.Client | httpx.AsyncClient, call: Call[Any]) -> httpx.Request:
        headers = {b"authorization": f"Bearer {self.key}".encode(), b"content-type": b"application/json"}
        if call.idempotency_key:
            headers[b"idempotency-key"] = call.idempotency_key.encode()
        method, url = "POST" if call.content else "GET", _parsed_url(f"{self.base_url}/{call.path}")
        return http.build_request(method, url, content=call.content, headers=headers, timeout=self._timeout)

    def _read(self, call: Call[Result], response: httpx.Response) -> Result:
        status, headers = response.status_code, response.headers
        try:
            if status == 200:
                return call.read(response)
            said = response.json()["error"]
            wait = headers.get("retry-after", "")
            error = error_class(status)(
                status,
                said["code"],
                said["message"],
                request_id=headers["x-request-id"],
                param=said.get("param"),
                retry_after=float(wait) if wait.isdecimal() else None,
            )
        except (ValueError, LookupError, TypeError) as cause:
            # A proxy's 401 or 404 says nothing about the key or the prompt.
            message = f"{self.url} gave an answer (HTTP {status}) that is not Reins's. Is that where Reins serves?"
            raise ServerError(status, "unexpected_answer", message) from cause
        raise error

    def _pause_or_raise(self, call: Call[Any], failure: httpx.RequestError | ReinsError, retries: int) -> float:
        """The seconds to wait before the next try, if there is to be one."""
        pause = min(0.25 * 2.0**retries, LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
        if isinstance(failure, ReinsError):
            by_proxy = failure.code == "unexpected_answer"
            retry = call.repeatable and failure.status in (502, 503, 504) if by_proxy else failure.status in (429, 503)
            pause = failure.retry_after or pause
        else:
            retry = call.repeatable or isinstance(failure, _NEVER_SENT)
        if retry and retries < self._max_retries and pause <= LONGEST_PAUSE_SECONDS:
            return pause
        if isinstance(failure, ReinsError):
            raise failure
        reason = str(failure).rstrip(".") or type(failure).__name__
        raise UnreachableError(0, "unreachable", f"Reins did not answer at {self.url}: {reason}.") from failure
