from typing import Literal

from anthropic import Anthropic
from pydantic import BaseModel

client = Anthropic()
MODEL = "claude-sonnet-5"
messages = [{"role": "user", "content": "Hello"}]

message = client.messages.create(model=MODEL, max_tokens=1024, system="Be brief.", messages=messages)
print(message.content[0].text, message.stop_reason, message.usage.output_tokens)

with client.messages.stream(model=MODEL, max_tokens=1024, messages=messages) as stream:
    for text in stream.text_stream:
        print(text, end="")
    print("", stream.get_final_message().usage.input_tokens)

city = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
tools = [{"name": "get_weather", "description": "The weather in a city", "input_schema": city}]
messages = [{"role": "user", "content": "What is the weather in Paris?"}]
message = client.messages.create(model=MODEL, max_tokens=1024, messages=messages, tools=tools)
results = [
    {"type": "tool_result", "tool_use_id": block.id, "content": f"sunny in {block.input['city']}"}
    for block in message.content
    if block.type == "tool_use"
]
messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]
print(client.messages.create(model=MODEL, max_tokens=1024, messages=messages, tools=tools).content[0].text)


class Intent(BaseModel):
    intent: Literal["refund", "other"]


messages = [{"role": "user", "content": "I want my money back"}]
print(client.messages.parse(model=MODEL, max_tokens=1024, messages=messages, output_format=Intent).parsed_output)
print(client.messages.count_tokens(model=MODEL, messages=messages).input_tokens > 0)
