"""Renders chat requests with a chat template as vLLM does: render.py <template> < requests.json

Prints, for each request, {"text"} or the template's refusal as {"error"}.
"""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment


def raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def for_template(message: dict) -> dict:
    """Templates get text for content, and objects for arguments."""
    content = message.get("content") or ""
    shown = {**message, "content": content if isinstance(content, str) else "\n".join(part["text"] for part in content)}
    for call in shown.get("tool_calls") or []:
        call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return shown


# The environment that Transformers gives to chat templates.
environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"])
environment.filters["tojson"] = lambda value, ensure_ascii=False, **rest: json.dumps(value, ensure_ascii=ensure_ascii, **rest)
environment.globals.update(raise_exception=raise_exception, strftime_now=lambda form: datetime.now().strftime(form))
template = environment.from_string(Path(sys.argv[1]).read_text(encoding="utf-8"))


def render(request: dict) -> dict:
    messages = [for_template(message) for message in request["messages"]]
    tokens = {"bos_token": "<s>", "eos_token": "</s>"}
    try:
        return {"text": template.render(messages=messages, tools=request.get("tools"), add_generation_prompt=True, **tokens)}
    except TemplateError as error:
        return {"error": str(error)}


print(json.dumps([render(request) for request in json.load(sys.stdin.buffer)]))
