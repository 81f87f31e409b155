from typing import Literal

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

llm = ChatOpenAI(model="gpt-4o")

reply = llm.invoke([("system", "Be brief."), ("human", "Hello")])
print(reply.text, reply.usage_metadata["total_tokens"])

print("".join(chunk.text for chunk in llm.stream("Hello")))


@tool
def get_weather(city: str) -> str:
    """The weather in a city."""
    return f"sunny in {city}"


with_tools = llm.bind_tools([get_weather])
messages = [("human", "What is the weather in Paris?")]
reply = with_tools.invoke(messages)
messages += [reply, *(get_weather.invoke(call) for call in reply.tool_calls)]
print(with_tools.invoke(messages).text)


class Intent(BaseModel):
    intent: Literal["refund", "other"]


print(llm.with_structured_output(Intent).invoke("I want my money back"))
