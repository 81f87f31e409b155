id: coffee-support
name: Harbour Coffee support
tags: [support]
model:
  use: practice/nearest
messages:
  - role: system
    content: |
      You answer the customers of Harbour Coffee. Be brief and polite, and say only what the reference supports.
      Do not use emoji.
examples: { corpus: coffee-examples, top: 4 }
knowledge: { corpus: coffee-knowledge, top: 2 }
cases: coffee-cases
