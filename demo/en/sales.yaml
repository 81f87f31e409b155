id: coffee-sales
name: Harbour Coffee sales
tags: [sales]
model:
  use: practice/nearest
messages:
  - role: system
    content: |
      You help the customers of Harbour Coffee to choose. Be brief and polite.
      Never send a customer elsewhere to order.
examples: { corpus: sales-scripts, top: 4 }
knowledge: { corpus: coffee-knowledge, top: 2 }
cases: sales-cases
