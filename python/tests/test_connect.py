"""The change that the panel's Connect page shows an existing app, run as it stands."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import received

HI = [{"role": "user", "content": "Hi"}]
READ_CHANGES = """
const { code } = require("esbuild").transformSync(
  require("fs").readFileSync("components/connect/sdk-changes.ts", "utf8"), { loader: "ts" });
import(`data:text/javascript,${encodeURIComponent(code)}`).then(({ SDK_IDS, codeFor, variablesFor }) => {
  const target = { origin: process.env.REINS_URL, key: process.env.TEST_PROVIDER_KEY };
  const changeOf = (sdk) => ({ code: codeFor(sdk, "Python", target), variables: variablesFor(sdk, target) });
  console.log(JSON.stringify(Object.fromEntries(SDK_IDS.map((sdk) => [sdk, changeOf(sdk)]))));
});
"""

# The rest of an app: its imports, its client as the environment alone sets it up, and its calls.
APPS = {
    "openai": (
        "from openai import OpenAI",
        "client = OpenAI()",
        [
            "client.chat.completions.create(model='gpt-4o', messages=HI).choices[0].message.content",
            "client.responses.create(model='gpt-4o', input='Hi').output_text",
        ],
    ),
    "anthropic": (
        "from anthropic import Anthropic",
        "client = Anthropic()",
        ["client.messages.create(model='gpt-4o', max_tokens=9, messages=HI).content[0].text"],
    ),
    "langchain": (
        "from langchain_openai import ChatOpenAI",
        "model = ChatOpenAI(model='gpt-4o')",
        ["model.invoke('Hi').content"],
    ),
    "agents": (
        "from agents import Agent, Runner",
        "",
        ["Runner.run_sync(Agent(name='a', model='gpt-4o'), 'Hi').final_output"],
    ),
}


@pytest.fixture(scope="module")
def changes():
    return json.loads(subprocess.check_output(["node", "-e", READ_CHANGES], cwd=Path(__file__).parents[2]))


@pytest.mark.parametrize("sdk", APPS)
def test_the_variables_connect_an_app_and_so_do_the_lines(changes, sdk):
    imports, plain, calls = APPS[sdk]
    variables = dict(line.split("=", 1) for line in changes[sdk]["variables"].splitlines())
    ask = [f"print({call})" for call in calls]
    spoil = [f"os.environ[{name!r}] = 'wrong'" for name in variables if name.endswith("_API_KEY")]
    script = "\n".join(["import os", f"HI = {HI}", imports, plain, *ask, *spoil, changes[sdk]["code"], *ask])
    # In a process of its own, since the Agents SDK keeps its client and its connections for good.
    printed = subprocess.check_output([sys.executable, "-c", script], env={**os.environ, **variables}, text=True)
    assert printed.splitlines() == ["您好，请讲。"] * 2 * len(calls)
    assert [request["key"] for request in received()] == ["Bearer test"] * 2 * len(calls)
