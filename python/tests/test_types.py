import json
import sys
from types import ModuleType

import pytest
from pydantic import ValidationError

from reins import PromptSchemas
from reins.__main__ import main
from reins._typegen import prompt_types


@pytest.fixture
def load(monkeypatch):
    def run(source):
        module = ModuleType("reins_prompts")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(source, module.__dict__)
        return module

    return run


def fields(**properties):
    return {"type": "object", "properties": properties}


def test_types_of_the_live_prompts_make_a_call_and_read_its_reply(reins, load, tmp_path):
    out = tmp_path / "reins_prompts.py"
    main(["types", "--out", str(out)])
    types = load(out.read_text("utf-8"))

    rendered = reins.render("triage", input=types.TriageInput(订单_编号="A7", tone="Be kind."))
    assert rendered.messages[0]["content"].startswith("Sort the message about A7 for 总店. Be kind.")
    # The default is the release's to change.
    assert json.loads(rendered.request_json)["reins"]["input"] == {"订单 编号": "A7", "tone": "Be kind."}
    assert set(types.SupportInput.model_fields) == {"shop"}
    assert set(types.客服问答100Input.model_fields) == {"城市", "q"}
    for output in [types.TriageOutput, types.RouterOutput]:
        assert output.model_validate_json('{"intent":"refund"}').intent == "refund"
        with pytest.raises(ValidationError):
            output.model_validate_json('{"intent":"unheard of"}')
    for wrong in [{}, {"订单_编号": "A7", "size": "XL"}, {"订单_编号": "A7", "shpo": "b"}]:
        with pytest.raises(ValidationError):
            types.TriageInput(**wrong)


def test_names_that_clash_stay_apart(load):
    def with_item(kind):
        return {
            **fields(item={"$ref": "#/$defs/Item"}, next={"$ref": "#"}),
            "$defs": {"Item": fields(n={"type": kind})},
        }

    types = load(
        prompt_types(
            [
                PromptSchemas(prompt="a-b", outputs=[with_item("integer")]),
                PromptSchemas(prompt="a_b", outputs=[with_item("string")]),
                PromptSchemas(
                    prompt="2", input=fields(title={}, json={"type": "string", "format": "email"}), outputs=[]
                ),
                PromptSchemas(prompt="routes", outputs=[{"type": "array"}, with_item("boolean")]),
            ]
        )
    )
    assert types.ABOutput(next={"item": {"n": 1}}).next.item.n == 1
    assert types.AB2Output(item={"n": "one"}).item.n == "one"
    assert types.Prompt2Input(title=1, json_="a@b.c").model_dump(by_alias=True) == {"title": 1, "json": "a@b.c"}
    assert types.RoutesOutput.model_validate({"item": {"n": True}}).root.item.n is True


def test_a_prompts_text_never_becomes_code(load):
    text = '"""\nraise SystemExit\n\\"""\'\\'
    field = {"type": "string", "description": text, "default": text, "customTypePath": "missing.Type"}
    schema = {**fields(a=field, b={"enum": [text]}, c={"$ref": "other.json"}), "description": text}
    types = load(
        prompt_types([PromptSchemas(prompt=text, input=schema, outputs=[{**schema, "customBasePath": "no.Base"}])])
    )
    assert types.RaiseSystemExitOutput(b=text).a == text


def test_a_failure_is_one_line_and_leaves_the_file(monkeypatch, tmp_path):
    out = tmp_path / "reins_prompts.py"
    out.write_text("kept")
    monkeypatch.delenv("REINS_KEY")
    with pytest.raises(SystemExit, match="set REINS_KEY"):
        main(["types", "--out", str(out)])
    assert out.read_text() == "kept"
