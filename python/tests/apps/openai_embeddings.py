from openai import OpenAI

client = OpenAI()

response = client.embeddings.create(model="text-embedding-3-small", input=["returns", "退货"], dimensions=3)
print([item.embedding for item in response.data], response.usage.total_tokens)
