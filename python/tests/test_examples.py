"""The Python that people are shown, as it stands."""

import os
import re
import runpy

import pytest

from support import ROOT, received


def examples_in(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


WHOLE_APPS = examples_in("python/README.md") + examples_in("docs/python.md")[:2]


@pytest.mark.parametrize("example", WHOLE_APPS, ids=["openai", "render", "anthropic", "async"])
def test_the_readme_and_the_manual(example, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["TEST_PROVIDER_URL"])
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    exec(example, {})
    assert capsys.readouterr().out == "您好，请讲。\n"
    [call] = received()
    assert (call["body"]["model"], call["body"]["messages"][0]["content"]) == ("mock", "You answer for outlet.")


def test_the_examples_folder(capsys):
    runpy.run_path(ROOT / "examples/openai_client.py")
    assert re.fullmatch("您好，请讲。\nbundle [0-9a-f]{64}\n您好，请讲。\n", capsys.readouterr().out)
    sent = [message["content"] for message in received()[-1]["body"]["messages"]]
    assert sent == ["You answer for 宁波店.", "能退货吗？", "您好，请讲。", "运费谁出？"]


def test_the_panels_snippet(capsys):
    exec(os.environ["TEST_PANEL_SNIPPET"], {})
    assert capsys.readouterr().out == "您好，请讲。\n"
    assert '能退吗？\n"😊" \\' in received()[0]["body"]["messages"][-1]["content"]


def test_the_manual_on_langfuse(capsys):
    [example] = [each for each in examples_in("docs/clients.md") if "Langfuse" in each]
    exec(example, {})
    assert capsys.readouterr().out == "[{'role': 'system', 'content': 'You answer for outlet.'}]\n"
