from langchain_openai import OpenAIEmbeddings

embeddings = OpenAIEmbeddings(model="text-embedding-3-small")

print(embeddings.embed_documents(["ab", "c"]))
print(embeddings.embed_query("d"))
