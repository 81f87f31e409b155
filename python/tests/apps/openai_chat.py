import json
from typing import Literal

from openai import OpenAI
from pydantic import BaseModel

client = OpenAI()
messages = [{"role": "developer", "content": "Be brief."}, {"role": "user", "content": "Hello"}]

completion = client.chat.completions.create(model="gpt-4o", messages=messages, temperature=0.3)
print(completion.choices[0].message.content, completion.usage.total_tokens)

for chunk in client.chat.completions.create(model="gpt-4o", messages=messages, stream=True):
    print(chunk.choices[0].delta.content or "", end="")
print()

city = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
tools = [{"type": "function", "function": {"name": "get_weather", "parameters": city}}]
messages = [{"role": "user", "content": "What is the weather in Paris?"}]
message = client.chat.completions.create(model="gpt-4o", messages=messages, tools=tools).choices[0].message
messages.append(message)
for call in message.tool_calls:
    result = f"sunny in {json.loads(call.function.arguments)['city']}"
    messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
print(client.chat.completions.create(model="gpt-4o", messages=messages, tools=tools).choices[0].message.content)


class Intent(BaseModel):
    intent: Literal["refund", "other"]


messages = [{"role": "user", "content": "I want my money back"}]
print(
    client.chat.completions.parse(model="gpt-4o", messages=messages, response_format=Intent).choices[0].message.parsed
)
