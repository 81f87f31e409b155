import asyncio

from agents import Agent, Runner, function_tool


@function_tool
def get_weather(city: str) -> str:
    """The weather in a city."""
    return f"sunny in {city}"


agent = Agent(name="Assistant", instructions="Be brief.", tools=[get_weather])


async def main():
    result = await Runner.run(agent, "What is the weather in Paris?")
    print(result.final_output)

    streamed = Runner.run_streamed(agent, [*result.to_input_list(), {"role": "user", "content": "The weather again?"}])
    async for event in streamed.stream_events():
        if event.type == "run_item_stream_event":
            print(event.name)
    print(streamed.final_output)


asyncio.run(main())
