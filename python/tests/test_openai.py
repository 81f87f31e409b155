"""What an app does with the openai package."""

import asyncio
import os
import uuid

import openai
import pydantic
import pytest

SETTINGS = {"base_url": f"{os.environ['REINS_URL']}/v1", "api_key": os.environ["REINS_KEY"], "max_retries": 0}
client = openai.OpenAI(**SETTINGS)
TOOLS = [{"type": "function", "function": {"name": "find_order", "parameters": {"type": "object", "properties": {}}}}]


def turn(text, model="售后/退款", **more):
    return {"model": model, "messages": [{"role": "user", "content": text}], **more}


class Intent(pydantic.BaseModel):
    intent: str


def test_replies_fit_the_packages_own_types():
    strict = openai.OpenAI(**SETTINGS, _strict_response_validation=True)
    reply = strict.chat.completions.create(**turn("你好"))
    assert (reply.choices[0].message.content, reply.usage.total_tokens) == ("您好，请讲。", 30)
    assert reply._request_id
    chunks = list(strict.chat.completions.create(**turn("你好"), stream=True, stream_options={"include_usage": True}))
    assert chunks[-1].usage.total_tokens == 30
    assert "售后/退款" in [model.id for model in strict.models.list()]
    assert strict.models.retrieve("售后/退款").id == "售后/退款"


def test_none_means_unset():
    names = "temperature top_p max_tokens max_completion_tokens stop n seed user tools tool_choice response_format"
    unset = dict.fromkeys([*names.split(), "stream", "stream_options", "metadata", "logprobs"])
    reins = dict.fromkeys(["conversation", "input", "facts"])
    for extra_body in [{"reins": None}, {"reins": reins}]:
        reply = client.chat.completions.create(**turn("你好"), **unset, extra_body=extra_body)
        assert reply.choices[0].message.content == "您好，请讲。"


def test_stream_helper_and_async_client():
    with client.chat.completions.stream(**turn("你好")) as stream:
        assert stream.get_final_completion().choices[0].message.content == "您好，请讲。"

    async def ask():
        async with openai.AsyncOpenAI(**SETTINGS) as other:
            stream = await other.chat.completions.create(**turn("你好"), stream=True)
            return "".join([chunk.choices[0].delta.content or "" async for chunk in stream])

    assert asyncio.run(ask()) == "您好，请讲。"


def test_parse_into_a_model():
    reply = client.chat.completions.parse(**turn("as-json"), response_format=Intent)
    assert reply.choices[0].message.parsed == Intent(intent="refund")


def test_a_tool_call_goes_back_as_it_came_or_dumped():
    for echo in [lambda message: message, lambda message: message.model_dump()]:
        request = turn("use-tool", tools=TOOLS)
        called = client.chat.completions.create(**request).choices[0].message
        result = {"role": "tool", "tool_call_id": called.tool_calls[0].id, "content": "shipped"}
        request["messages"] += [echo(called), result]
        assert client.chat.completions.create(**request).choices[0].message.content == "已发货。"


def test_a_streamed_tool_call_in_a_conversation():
    shared = {"tools": TOOLS, "extra_body": {"reins": {"conversation": str(uuid.uuid4())}}}
    with client.chat.completions.stream(**turn("use-tool"), **shared) as stream:
        [call] = stream.get_final_completion().choices[0].message.tool_calls
    result = {"role": "tool", "tool_call_id": call.id, "content": "shipped"}
    reply = client.chat.completions.create(model="售后/退款", messages=[result], **shared)
    assert reply.choices[0].message.content == "已发货。"


def test_errors_have_their_class_and_code():
    for caller, request, kind, code in [
        (client.with_options(api_key="wrong"), turn("你好"), openai.AuthenticationError, "invalid_api_key"),
        (client, turn("你好", model="没有"), openai.NotFoundError, "model_not_found"),
        (client, turn("你好", extra_body={"reins": {"inptu": {}}}), openai.BadRequestError, "invalid_request"),
    ]:
        with pytest.raises(kind) as caught:
            caller.chat.completions.create(**request)
        assert caught.value.code == code


def test_a_failing_model_raises_whole_or_streamed():
    with pytest.raises(openai.InternalServerError):
        client.chat.completions.create(**turn("cut-off"))
    with pytest.raises(openai.APIError):
        list(client.chat.completions.create(**turn("cut-off"), stream=True))
