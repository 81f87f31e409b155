from collections.abc import Callable
from uuid import uuid4

import anthropic
import openai
import pytest

from reins import ChatOptions, Reins, chat_options
from support import received, recorded_turn


def ask_by_chat(reins: Reins, text: str, options: ChatOptions) -> str | None:
    client = openai.OpenAI(base_url=reins.base_url, api_key=reins.key)
    return client.chat.completions.create(
        model="support", messages=[{"role": "user", "content": text}], **options
    )._request_id


def ask_by_responses(reins: Reins, text: str, options: ChatOptions) -> str | None:
    client = openai.OpenAI(base_url=reins.base_url, api_key=reins.key)
    return client.responses.create(model="support", input=text, **options)._request_id


def ask_by_messages(reins: Reins, text: str, options: ChatOptions) -> str | None:
    client = anthropic.Anthropic(base_url=reins.url, api_key=reins.key)
    message = client.messages.create(
        model="support", max_tokens=99, messages=[{"role": "user", "content": text}], **options
    )
    return str(message._request_id)


Ask = Callable[[Reins, str, ChatOptions], str | None]
each_protocol = pytest.mark.parametrize("ask", [ask_by_chat, ask_by_responses, ask_by_messages])


@each_protocol
def test_options_reach_the_turn(reins: Reins, ask: Ask) -> None:
    options = chat_options(
        user="顾客 42", conversation=uuid4(), input={"shop": "宁波店"}, scenario="returns", facts=None
    )
    ask(reins, "在吗", options)
    request_id = ask(reins, "能退吗", options)
    sent = [message["content"] for message in received()[-1]["body"]["messages"]]
    assert sent == ["You answer for 宁波店.", "在吗", "您好，请讲。", "能退吗"]
    reins.feedback(request_id=request_id, rating="up")
    turn = recorded_turn(request_id)
    assert (turn["user"], turn["scenario"], turn["feedback"][0]["rating"]) == ("顾客 42", "returns", 5)


@each_protocol
def test_a_call_with_an_idempotency_key_is_answered_once(reins: Reins, ask: Ask) -> None:
    options = chat_options(idempotency_key=f"订单-{uuid4()}")
    assert ask(reins, "在吗", options) == ask(reins, "在吗", options)
    assert len(received()) == 1


def test_a_misspelt_option_is_refused_by_name(reins: Reins) -> None:
    with pytest.raises(openai.BadRequestError, match="conversation"):
        ask_by_chat(reins, "在吗", chat_options(converstion="c"))  # type: ignore[call-arg]
