"""`npm run test:python` starts the server and the provider, releases the prompts in test/python, and runs these."""

import os
from collections.abc import Iterator

import pytest

from reins import Reins
from support import received

# The SDKs read these, and a developer's own would send the tests elsewhere.
for name in list(os.environ):
    if name.startswith(("OPENAI_", "ANTHROPIC_", "LANGCHAIN_", "LANGSMITH_", "LANGFUSE_")):
        del os.environ[name]


@pytest.fixture(scope="session")
def reins() -> Iterator[Reins]:
    with Reins() as client:
        yield client


@pytest.fixture(autouse=True)
def _forget_earlier_requests() -> None:
    received()
