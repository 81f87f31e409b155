import time

import anyio
import httpx
from typing_extensions import Self, Unpack

from . import _calls
from ._calls import Call, Result
from ._connection import DEFAULT_TIMEOUT, Connection
from ._errors import ReinsError
from ._types import Feedback, Outcome, PromptSchemas, Rendered, RenderRequest, Reported


class Reins(Connection):
    """A client for one runtime key. Make one and keep it: threads can share it."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float | httpx.Timeout = DEFAULT_TIMEOUT,
        max_retries: int = 2,
        http_client: httpx.Client | None = None,
    ) -> None:
        """`url` and `key` default to REINS_URL and REINS_KEY. An `http_client` stays yours to close."""
        super().__init__(url, key, timeout, max_retries)
        self._http = http_client or httpx.Client()
        self._owns_http = http_client is None

    def render(self, prompt: str, **request: Unpack[RenderRequest]) -> Rendered:
        """Which model Reins would call and what it would send, for an app that calls the model itself."""
        return self._send(_calls.render(prompt, request))

    def report(self, rendered: Rendered, **outcome: Unpack[Outcome]) -> Reported:
        """Counts a rendered turn in the ratios and the canary's evidence."""
        return self._send(_calls.report(rendered, outcome))

    def feedback(self, **feedback: Unpack[Feedback]) -> None:
        """Records what a customer thought of a reply."""
        self._send(_calls.feedback(feedback))

    def schemas(self) -> list[PromptSchemas]:
        """The input and output schemas of the live prompts."""
        return self._send(_calls.schemas())

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call[Result]) -> Result:
        retries = 0
        while True:
            try:
                return self._read(call, self._http.send(self._request(self._http, call)))
            except (httpx.RequestError, ReinsError) as failure:
                time.sleep(self._pause_or_raise(call, failure, retries))
            retries += 1


class AsyncReins(Connection):
    """`Reins`, with `await`."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float | httpx.Timeout = DEFAULT_TIMEOUT,
        max_retries: int = 2,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        """`url` and `key` default to REINS_URL and REINS_KEY. An `http_client` stays yours to close."""
        super().__init__(url, key, timeout, max_retries)
        self._http = http_client or httpx.AsyncClient()
        self._owns_http = http_client is None

    async def render(self, prompt: str, **request: Unpack[RenderRequest]) -> Rendered:
        """Which model Reins would call and what it would send, for an app that calls the model itself."""
        return await self._send(_calls.render(prompt, request))

    async def report(self, rendered: Rendered, **outcome: Unpack[Outcome]) -> Reported:
        """Counts a rendered turn in the ratios and the canary's evidence."""
        return await self._send(_calls.report(rendered, outcome))

    async def feedback(self, **feedback: Unpack[Feedback]) -> None:
        """Records what a customer thought of a reply."""
        await self._send(_calls.feedback(feedback))

    async def schemas(self) -> list[PromptSchemas]:
        """The input and output schemas of the live prompts."""
        return await self._send(_calls.schemas())

    async def close(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, call: Call[Result]) -> Result:
        retries = 0
        while True:
            try:
                return self._read(call, await self._http.send(self._request(self._http, call)))
            except (httpx.RequestError, ReinsError) as failure:
                await anyio.sleep(self._pause_or_raise(call, failure, retries))
            retries += 1
