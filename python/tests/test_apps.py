"""Apps that know nothing of Reins. Only their environment names it, with a key that has a provider."""

import os
import runpy
from pathlib import Path

import pytest
import tiktoken
from agents.models import get_default_model

from support import control, received, recorded_turn

HELLO, SUNNY, REFUND = "您好，请讲。", "It is sunny in Paris.", "intent='refund'"
VECTOR = [0.5, -1.0, 2.0]
WEATHER = [("user", "What is the weather in Paris?"), ("assistant", "get_weather"), ("tool", "sunny in Paris")]


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives the lines that an app printed, and the bodies that the provider received."""
    url, key = os.environ["REINS_URL"], os.environ["TEST_PROVIDER_KEY"]
    monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    # The Agents SDK would upload its traces to OpenAI, whatever the base URL.
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")

    def run_app(name):
        runpy.run_path(str(Path(__file__).parent / "apps" / f"{name}.py"), run_name="__main__")
        requests = received()
        assert {request["key"] for request in requests} == {"Bearer test"}
        return capsys.readouterr().out.splitlines(), [request["body"] for request in requests]

    return run_app


def dialogue(body):
    """Each message's role, and its text or the tool that it called."""

    def said(message):
        if message.get("tool_calls"):
            return message["tool_calls"][0]["function"]["name"]
        content = message["content"]
        return content if isinstance(content, str) else "".join(part["text"] for part in content)

    return [(message["role"], said(message)) for message in body["messages"]]


def assert_tool_loop(asked, answered):
    assert asked["tools"] == answered["tools"]
    assert asked["tools"][0]["function"]["parameters"]["required"] == ["city"]
    assert dialogue(answered)[-3:] == WEATHER
    called, result = answered["messages"][-2:]
    assert called["tool_calls"][0]["id"] == result["tool_call_id"]


def assert_traces(reins, sizes):
    """`sizes` has the number of turns in the trace of each of the app's calls: a tool loop is one trace."""
    # Once a later turn is written, the app's are too.
    recorded_turn(reins.report(reins.render("support"), reply="Later", latency_ms=0).request_id)
    turns = [turn for turn in control("/turns?limit=20")["items"] if not turn["bundle"]][: len(sizes)]
    assert [turn["turnsInTrace"] for turn in reversed(turns)] == sizes


def assert_held_to_schema(body):
    assert body["response_format"]["json_schema"]["schema"]["properties"]["intent"]["enum"] == ["refund", "other"]


def test_openai_chat(run, reins):
    printed, (whole, streamed, asked, answered, parsed) = run("openai_chat")
    assert printed == [f"{HELLO} 30", HELLO, SUNNY, REFUND]
    messages = [{"role": "developer", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
    assert whole == {"model": "gpt-4o", "messages": messages, "temperature": 0.3}
    assert (streamed["stream"], streamed["messages"]) == (True, messages)
    assert_tool_loop(asked, answered)
    assert_held_to_schema(parsed)
    assert_traces(reins, [1, 1, 2, 2, 1])


def test_openai_embeddings(run):
    printed, [sent] = run("openai_embeddings")
    assert printed == [f"{[VECTOR, VECTOR]} 4"]
    assert (sent["model"], sent["input"], sent["dimensions"]) == ("text-embedding-3-small", ["returns", "退货"], 3)


def test_openai_responses(run, reins):
    printed, (whole, continued, streamed, asked, answered, parsed) = run("openai_responses")
    assert printed == [f"{HELLO} 30", HELLO, f"{HELLO} completed", SUNNY, REFUND]
    assert (whole["model"], dialogue(whole)) == ("gpt-4o", [("system", "Be brief."), ("user", "Hello")])
    # As at OpenAI, instructions do not carry over to the next response.
    assert dialogue(continued) == [("user", "Hello"), ("assistant", HELLO), ("user", "And then?")]
    assert streamed["stream"]
    assert_tool_loop(asked, answered)
    assert_held_to_schema(parsed)
    assert_traces(reins, [1, 1, 1, 2, 2, 1])


def test_anthropic(run, reins):
    printed, (whole, streamed, asked, answered, parsed) = run("anthropic_messages")
    assert printed == [f"{HELLO} end_turn 10", f"{HELLO} 20", SUNNY, REFUND, "True"]
    assert (whole["model"], whole["max_tokens"]) == ("claude-sonnet-5", 1024)
    assert dialogue(whole) == [("system", "Be brief."), ("user", "Hello")]
    assert streamed["stream"]
    assert_tool_loop(asked, answered)
    assert_held_to_schema(parsed)
    assert_traces(reins, [1, 1, 2, 2, 1])


def test_langchain_chat(run, reins):
    printed, (whole, streamed, asked, answered, parsed) = run("langchain_chat")
    assert printed == [f"{HELLO} 30", HELLO, SUNNY, REFUND]
    assert (whole["model"], dialogue(whole)) == ("gpt-4o", [("system", "Be brief."), ("user", "Hello")])
    assert streamed["stream"]
    assert_tool_loop(asked, answered)
    assert_held_to_schema(parsed)
    assert_traces(reins, [1, 1, 2, 2, 1])


def test_langchain_embeddings_arrive_as_tokens(run, monkeypatch):
    # tiktoken would download its vocabulary. In this one, each byte is a token.
    ranks = {bytes([byte]): byte for byte in range(256)}
    vocabulary = tiktoken.Encoding("cl100k_base", pat_str=".", mergeable_ranks=ranks, special_tokens={})
    monkeypatch.setitem(tiktoken.registry.ENCODINGS, vocabulary.name, vocabulary)
    printed, (documents, query) = run("langchain_embeddings")
    assert printed == [str([VECTOR, VECTOR]), str(VECTOR)]
    assert (documents["input"], query["input"]) == ([[97, 98], [99]], [[100]])


def test_openai_agents_sdk(run, reins):
    printed, (asked, answered, _, again) = run("agents_tool_loop")
    assert printed == [SUNNY, "tool_called", "tool_output", "message_output_created", SUNNY]
    # Its default model takes tools only through the Responses API.
    assert [tool["name"] for tool in asked["tools"]] == ["get_weather"]
    assert (asked["model"], asked["reasoning"], asked["text"]) == (
        get_default_model(),
        {"effort": "none"},
        {"verbosity": "low"},
    )
    called, result = answered["input"][-2:]
    assert (called["name"], called["call_id"], result["output"]) == ("get_weather", result["call_id"], "sunny in Paris")
    assert again["input"][: len(answered["input"])] == answered["input"]
    assert again["stream"]
    assert_traces(reins, [2, 2, 2, 2])
