"""Run by python.mjs. The two sides take turns, call by call, so that noise falls on both."""

import asyncio
import inspect
import statistics
import sys
import time
import uuid

import httpx

from reins import AsyncReins, Reins

CALLS = int(sys.argv[1])
WARM_UP = 50
VALUES = {"shop": "宁波店"}


async def compare(name, ours, raw):
    times = {ours: [], raw: []}
    for number in range(WARM_UP + CALLS):
        for side in [ours, raw] if number % 2 else [raw, ours]:
            started = time.perf_counter()
            if inspect.isawaitable(result := side()):
                await result
            times[side].append(1000 * (time.perf_counter() - started))
    client, plain = (statistics.median(each[WARM_UP:]) for each in times.values())
    print(f"{name:<28} client {client:6.2f} ms   raw httpx {plain:6.2f} ms   ratio {client / plain:.2f}")


async def measure(kind, reins, http):
    def post(path, body, **headers):
        def read(response):
            return response.raise_for_status().json()

        async def read_later(sent):
            return read(await sent)

        sent = http.post(f"{reins.base_url}/{path}", json=body, headers=headers)
        return read_later(sent) if inspect.isawaitable(sent) else read(sent)

    async def render_of(count):
        roles = ["user", "assistant"]
        messages = [{"role": roles[at % 2], "content": f"这件衣服可以退货吗？{at}" * 5} for at in range(count)]
        await compare(
            f"{kind} render, {count} messages",
            lambda: reins.render("support", user="u", input=VALUES, messages=messages),
            lambda: post("render", {"model": "support", "user": "u", "reins": {"input": VALUES}, "messages": messages}),
        )

    await render_of(1)
    await render_of(101)
    messages = [{"role": "user", "content": "能退吗"}]
    rendered = Reins().render("support", user="u", messages=messages)
    turn = {"prompt": "support", "bundle": rendered.bundle, "user": "u", "messages": messages, "latencyMs": 300}
    await compare(
        f"{kind} report",
        lambda: reins.report(rendered, reply=str(uuid.uuid4()), latency_ms=300),
        lambda: post("turns", {**turn, "reply": str(uuid.uuid4())}, **{"idempotency-key": str(uuid.uuid4())}),
    )


async def main():
    reins = Reins()
    headers = {"authorization": f"Bearer {reins.key}"}
    await measure("sync", reins, httpx.Client(headers=headers))
    await measure("async", AsyncReins(), httpx.AsyncClient(headers=headers))


asyncio.run(main())
