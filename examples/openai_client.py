# pip install openai
# REINS_KEY=<runtime key> python openai_client.py
import os
import uuid

from openai import OpenAI

url = os.environ.get("REINS_URL", "http://127.0.0.1:3000")
client = OpenAI(base_url=f"{url}/v1", api_key=os.environ["REINS_KEY"])
turn = {
    "model": "support",  # The prompt's id.
    "user": "customer-42",
    "extra_body": {
        "reins": {"conversation": str(uuid.uuid4()), "input": {"shop": "宁波店"}, "facts": {"vip": True}},
    },
}

response = client.chat.completions.with_raw_response.create(
    **turn, messages=[{"role": "user", "content": "能退货吗？"}]
)
print(response.parse().choices[0].message.content)
print("bundle", response.headers["x-reins-bundle"])

# Reins keeps the history, so only the new message is sent.
stream = client.chat.completions.create(**turn, messages=[{"role": "user", "content": "运费谁出？"}], stream=True)
for chunk in stream:
    print(chunk.choices[0].delta.content or "", end="", flush=True)
print()
