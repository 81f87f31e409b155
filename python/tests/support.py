import os
import time
from pathlib import Path
from typing import Any

import httpx

ROOT = Path(__file__).parents[2]

if "TEST_INSPECTOR_URL" not in os.environ:
    raise RuntimeError("These tests need their server. Run: npm run test:python")

_inspector = httpx.Client(base_url=os.environ["TEST_INSPECTOR_URL"], timeout=60)


def user(content: str) -> dict[str, str]:
    return {"role": "user", "content": content}


def received() -> list[dict[str, Any]]:
    """The provider's requests, as `{path, key, body}`, since the test began or last asked."""
    return list(_inspector.get("/received").json())


def control(path: str) -> Any:
    return _inspector.get(path).json()


def recorded_turn(request_id: str | None) -> Any:
    """Turns are written behind, in order."""
    for _ in range(200):
        if "trace" in (turn := control(f"/turns/{request_id}")):
            return turn
        time.sleep(0.1)
    raise AssertionError(turn)
