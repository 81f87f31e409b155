import asyncio
import os
import pickle
from datetime import datetime, timezone
from decimal import Decimal
from uuid import uuid4

import openai
import pytest
from pydantic import BaseModel

from reins import AsyncReins, Reins, Rendered, chat_options
from support import control, received, recorded_turn, user

provider = openai.OpenAI(base_url=os.environ["TEST_PROVIDER_URL"], api_key="test")


def test_the_official_client_sends_what_reins_would(reins: Reins) -> None:
    order, own = {"订单 编号": "A7"}, {"temperature": 1, "stop": ["END"]}
    openai.OpenAI(base_url=reins.base_url, api_key=reins.key).chat.completions.create(
        model="triage",
        messages=[{"role": "user", "content": "退款"}],
        temperature=1,
        stop=["END"],
        **chat_options(input=order),
    )
    rendered = reins.render("triage", messages=[user("退款")], input=order, parameters=own)
    provider.chat.completions.create(**rendered.options)
    by_reins, by_app = received()
    # Only the server can learn that a provider refuses a schema.
    del by_reins["body"]["response_format"]
    assert by_app == by_reins
    assert (rendered.prompt, rendered.provider, rendered.model) == ("triage", "main", "mock")
    assert (rendered.parameters["temperature"], rendered.parameters["enable_thinking"]) == (0.2, False)


def test_a_models_canary_reaches_the_app_and_counts_its_reports(reins: Reins) -> None:
    by_arm = {each.arm: each for each in (reins.render("trial", user=n, messages=[user("Hi")]) for n in range(40))}
    called = {arm: (each.model, each.parameters) for arm, each in by_arm.items()}
    assert called == {"live": ("old", {}), "canary": ("new", {"temperature": 0})}
    turn = recorded_turn(reins.report(by_arm["canary"], reply="Hello").request_id)
    assert (turn["arm"], turn["model"]) == ("canary", "main/new")


def test_a_conversation_keeps_its_arm_while_the_canary_grows(reins: Reins) -> None:
    def in_canary(started: datetime) -> set[int]:
        arms = (reins.render("trial", user=n, conversation="c", conversation_started_at=started).arm for n in range(40))
        return {n for n, arm in enumerate(arms) if arm == "canary"}

    at_one_percent = datetime.fromtimestamp(int(os.environ["TEST_BEFORE_CANARY_GREW"]) / 1000, timezone.utc)
    assert in_canary(at_one_percent) < in_canary(datetime.now(timezone.utc))


@pytest.mark.parametrize("conversation", [None, "kept-by-the-app"])
def test_earlier_messages_reach_the_model_however_they_are_given(reins: Reins, conversation: str | None) -> None:
    earlier, new = [user("在吗"), {"role": "assistant", "content": "在的"}], [user("能退吗")]
    together = reins.render("售后/退款", conversation=conversation, messages=earlier + new)
    apart = reins.render("售后/退款", conversation=conversation, history=earlier, messages=new)
    assert together.messages[1:] == apart.messages[1:] == earlier + new


def test_a_guard_may_answer_in_place_of_the_model(reins: Reins) -> None:
    rendered = reins.render("guarded", messages=[user("包治百病")])
    assert rendered.reply
    assert rendered.messages == []


def test_values_are_sent_as_json(reins: Reins) -> None:
    class Shop(BaseModel):
        shop: Decimal = Decimal("1.10")

    def told(values: BaseModel | dict[str, object]) -> object:
        return reins.render("support", user=uuid4(), input=values).messages[0]["content"]

    assert told(Shop()) == "You answer for 1.10."
    assert told({"shop": datetime(2027, 1, 2).date()}) == "You answer for 2027-01-02."
    assert told({"shop": "half \ud83d"}) in ("You answer for half \ud83d.", "You answer for half \ufffd.")


def test_a_report_takes_the_official_clients_objects_and_then_feedback(reins: Reins) -> None:
    messages = [user("use-tool")]
    rendered = reins.render("售后/退款", user="顾客", conversation=7, scenario="returns", messages=messages)
    completion = provider.chat.completions.create(**rendered.options)
    said = completion.choices[0].message
    assert reins.render("售后/退款", messages=[*messages, said]).messages[2]["tool_calls"]
    messages.append(user("Added after the render"))

    reported = reins.report(rendered, reply="稍等", usage=completion.usage, tool_calls=said.tool_calls, latency_ms=300)
    reins.feedback(request_id=reported.request_id, rating="down", comment="太慢")
    reins.feedback(conversation=7, user="顾客", escalated=True)
    turn = recorded_turn(reported.request_id)
    assert (turn["user"], turn["scenario"], turn["latencyMs"], turn["inputTokens"]) == ("顾客", "returns", 300, 20)
    assert (turn["trace"]["question"], turn["trace"]["reply"]) == ("use-tool", "稍等")
    assert [(each["rating"], each["escalated"]) for each in turn["feedback"]] == [(1, None), (None, True)]

    reins.feedback(request_id=reported.request_id, events={"added_to_cart": True}, scores={"相关度": 0.5})
    latest = recorded_turn(reported.request_id)["feedback"][-1]
    assert (latest["events"], latest["scores"]) == ({"added_to_cart": True}, {"相关度": 0.5})


def test_one_outcome_counts_once_wherever_it_is_reported_from(reins: Reins) -> None:
    customer = str(uuid4())
    rendered = reins.render("售后/退款", user=customer, messages=[user("在吗")])
    failed = reins.report(rendered, error="Timed out")
    first = reins.report(rendered, reply="在的")
    for copy in [
        rendered,
        pickle.loads(pickle.dumps(rendered)),
        Rendered.model_validate_json(rendered.model_dump_json()),
    ]:
        assert reins.report(copy, reply="在的") == first
    again = reins.report(reins.render("售后/退款", user=customer, messages=[user("在吗")]), reply="在的")
    recorded_turn(again.request_id)
    counted = {turn["requestId"] for turn in control(f"/turns?user={customer}")["items"]}
    assert counted == {failed.request_id, first.request_id, again.request_id}
    assert len(counted) == 3


def test_the_async_client_makes_the_same_calls(reins: Reins) -> None:
    async def main() -> None:
        async with AsyncReins() as client:
            rendered = await asyncio.gather(*(client.render("support", input={"shop": n}) for n in range(10)))
            assert [each.options for each in rendered] == [
                reins.render("support", input={"shop": n}).options for n in range(10)
            ]
            reported = await client.report(rendered[0], reply="Hello", idempotency_key="订单-1")
            await client.feedback(request_id=reported.request_id, rating=4)
            assert recorded_turn(reported.request_id)["feedback"][0]["rating"] == 4
            assert await client.schemas() == reins.schemas()

    asyncio.run(main())
