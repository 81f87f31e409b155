import json
from typing import Literal

from openai import OpenAI
from pydantic import BaseModel

client = OpenAI()

response = client.responses.create(model="gpt-4o", instructions="Be brief.", input="Hello")
print(response.output_text, response.usage.total_tokens)

print(client.responses.create(model="gpt-4o", input="And then?", previous_response_id=response.id).output_text)

with client.responses.stream(model="gpt-4o", input="Hello") as stream:
    for event in stream:
        if event.type == "response.output_text.delta":
            print(event.delta, end="")
    print("", stream.get_final_response().status)

city = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
tools = [{"type": "function", "name": "get_weather", "parameters": city}]
items = [{"role": "user", "content": "What is the weather in Paris?"}]
response = client.responses.create(model="gpt-4o", input=items, tools=tools)
items += response.output
for item in response.output:
    if item.type == "function_call":
        result = f"sunny in {json.loads(item.arguments)['city']}"
        items.append({"type": "function_call_output", "call_id": item.call_id, "output": result})
print(client.responses.create(model="gpt-4o", input=items, tools=tools).output_text)


class Intent(BaseModel):
    intent: Literal["refund", "other"]


print(client.responses.parse(model="gpt-4o", input="I want my money back", text_format=Intent).output_parsed)
