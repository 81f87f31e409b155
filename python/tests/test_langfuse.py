"""What an app does with the langfuse package."""

import os

import pytest
from langfuse import Langfuse
from langfuse.api import NotFoundError, UnauthorizedError


def connect(secret_key):
    # The package keeps one client for each public key.
    return Langfuse(
        tracing_enabled=False, base_url=os.environ["REINS_URL"], public_key=f"pk-{secret_key}", secret_key=secret_key
    )


langfuse = connect(os.environ["REINS_KEY"])


def test_auth_check():
    assert langfuse.auth_check()
    with pytest.raises(UnauthorizedError):
        connect("wrong").auth_check()


def test_a_chat_prompt_keeps_its_placeholders():
    prompt = langfuse.get_prompt("客服/问答 100%", type="chat")
    assert (prompt.name, prompt.labels, prompt.tags) == ("客服/问答 100%", ["production"], ["faq"])
    assert (prompt.config, prompt.variables) == ({"model": "mock", "temperature": 0.3}, ["城市", "q"])
    history = [{"role": "assistant", "content": "请讲"}]
    system, user = {"role": "system", "content": 'As {"city": "宁波"}'}, {"role": "user", "content": "A&B <5kg>"}
    assert prompt.compile(城市="宁波", q="A&B <5kg>", history=history) == [system, *history, user]
    for_langchain = [("system", 'As {{"city": "{城市}"}}'), ("assistant", "请讲"), ("user", "{q}")]
    assert prompt.get_langchain_prompt(history=history) == for_langchain


def test_a_text_prompt_by_label_and_by_version():
    live = langfuse.get_prompt("greeting", label="production")
    assert (live.version, live.compile(name="李"), live.get_langchain_prompt()) == (2, "Hi 李", "Hi {name}")
    first = langfuse.get_prompt("greeting", version=1)
    assert (first.compile(name="李"), first.labels) == ("Hello 李", [])


def test_caching():
    assert langfuse.get_prompt("greeting") is langfuse.get_prompt("greeting")
    assert langfuse.get_prompt("greeting") is not langfuse.get_prompt("greeting", cache_ttl_seconds=0)


def test_what_is_missing_says_why_or_falls_back():
    for name, options, why in [
        ("没有", {}, "model_not_found"),
        ("greeting", {"label": "latest"}, "A label names an environment"),
        ("greeting", {"version": 9}, "never live"),
    ]:
        with pytest.raises(NotFoundError, match=why):
            langfuse.get_prompt(name, **options)
        assert langfuse.get_prompt(name, **options, fallback="Hey").is_fallback


def test_a_prompt_that_needs_liquid_says_so():
    with pytest.raises(Exception, match="needs_liquid"):
        langfuse.get_prompt("liquid", max_retries=0)
