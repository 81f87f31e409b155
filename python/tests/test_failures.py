import asyncio
import os
import pickle
import socket
from collections.abc import Callable
from typing import Any
from uuid import uuid4

import httpx
import pytest

from reins import (
    AsyncReins,
    AuthenticationError,
    InvalidRequestError,
    NotFoundError,
    RateLimitError,
    Reins,
    ReinsError,
    ServerError,
    UnreachableError,
)
from support import control, recorded_turn, user

Fault = httpx.Response | httpx.TransportError


class Unreliable(httpx.HTTPTransport):
    """Reaches the real server, unless it cannot connect, and then has a fault in the place of each first answer."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__()
        self.faults, self.tries = list(faults), 0

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        self.tries += 1
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, httpx.ConnectError):
            raise fault
        response = super().handle_request(request)
        response.read()
        if isinstance(fault, Exception):
            raise fault
        return fault or response

    def client(self) -> Reins:
        return Reins(http_client=httpx.Client(transport=self))


@pytest.mark.parametrize(
    ("call", "kind", "status", "code", "cause"),
    [
        (lambda reins: reins.render("没有"), NotFoundError, 404, "model_not_found", "没有"),
        (lambda reins: reins.render("triage"), InvalidRequestError, 400, "invalid_input", "订单 编号"),
        (lambda reins: reins.render("support", inptu={}), InvalidRequestError, 400, "invalid_request", '"input"'),
        (lambda reins: reins.render("support", messages="Hi"), InvalidRequestError, 400, "invalid_request", "messages"),
        (lambda reins: reins.render("support", history=[1]), InvalidRequestError, 400, "invalid_request", "history"),
        (lambda reins: reins.feedback(rating="up"), InvalidRequestError, 400, "invalid_request", "requestId"),
        (lambda _: Reins(key="wrong").render("support"), AuthenticationError, 401, "invalid_api_key", "key"),
    ],
)
def test_an_error_has_the_servers_code_and_cause(
    reins: Reins, call: Callable[[Reins], Any], kind: type[ReinsError], status: int, code: str, cause: str
) -> None:
    with pytest.raises(kind, match=cause) as caught:
        call(reins)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.status, error.code, str(error)) == (kind, status, code, caught.value.message)
    assert error.request_id


def test_a_long_wait_for_a_limit_is_left_to_the_app() -> None:
    limited = Reins(key=os.environ["TEST_LIMITED_KEY"])
    rendered = limited.render("support")
    limited.report(rendered, reply="One")
    with pytest.raises(RateLimitError) as caught:
        limited.report(rendered, reply="Two")
    assert (caught.value.retry_after or 0) > 5


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"key": " "}, "missing_key"),
        ({"key": "secret\nsecret"}, "invalid_api_key"),
        ({"url": "localhost:3000"}, "invalid_url"),
        ({"url": "http://localhost:port"}, "invalid_url"),
    ],
)
def test_wrong_options_are_refused_at_once(options: dict[str, Any], code: str) -> None:
    with pytest.raises(ReinsError) as caught:
        Reins(**options)
    assert caught.value.code == code
    assert "secret" not in str(caught.value)


def test_the_address_may_end_in_v1(reins: Reins) -> None:
    assert Reins(f"{reins.url}/v1/", f"{reins.key}\n").render("support").arm == "live"


def test_a_report_whose_answers_are_lost_counts_once(reins: Reins) -> None:
    customer = str(uuid4())
    rendered = reins.render("support", user=customer, messages=[user("在吗")])
    network = Unreliable(httpx.ReadTimeout(""), httpx.Response(504, text="Gateway Timeout"))
    reported = network.client().report(rendered, reply="在的")
    assert network.tries == 3
    recorded_turn(reins.report(reins.render("support"), reply="A later turn").request_id)
    assert [turn["requestId"] for turn in control(f"/turns?user={customer}")["items"]] == [reported.request_id]


def test_feedback_is_sent_again_only_if_it_never_left(reins: Reins) -> None:
    request_id = reins.report(reins.render("support"), reply="在的").request_id
    with pytest.raises(UnreachableError, match="ReadError"):
        Unreliable(httpx.ConnectError(""), httpx.ReadError("")).client().feedback(request_id=request_id, comment="好")
    assert [each["comment"] for each in recorded_turn(request_id)["feedback"]] == ["好"]


@pytest.mark.parametrize(
    "answer",
    [
        httpx.Response(200, text="<h1>Sign in</h1>"),
        httpx.Response(200, json=[]),
        httpx.Response(302, headers={"location": "/sign-in"}),
        httpx.Response(401, json={"error": "Unauthorized"}),
    ],
)
def test_what_a_proxy_answers_is_not_taken_for_reins(answer: httpx.Response) -> None:
    network = Unreliable(answer)
    with pytest.raises(ServerError, match="Is that where Reins serves") as caught:
        network.client().render("support")
    assert (caught.value.code, network.tries) == ("unexpected_answer", 1)


def test_a_silent_server_times_out_sync_and_async() -> None:
    async def render(url: str) -> None:
        async with AsyncReins(url, timeout=0.05, max_retries=1) as client:
            await client.render("support")

    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(UnreachableError, match=url):
            Reins(url, timeout=0.05, max_retries=0).render("support")
        with pytest.raises(UnreachableError, match=url):
            asyncio.run(render(url))
