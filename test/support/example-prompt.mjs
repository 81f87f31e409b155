/** A prompt file that uses every common section, with comments. */
export const EXAMPLE_PROMPT = `id: support                       # any script; callers pass it as "model"
name: 售前接待
version: 2.1.0                    # a label for people, never an identity
tags: [customer_service, quote]
model:
  use: main/some-model            # provider id, "/", the provider's model name
  fallback: [main/backup]
  temperature: 0.3
  timeout: 15s                    # the longest wait for the first token, and between tokens
  retries: 2
  breaker: true                   # false turns the circuit breaker off
messages:
  - role: system
    content: |                    # Liquid, over input, facts, user and context
      You answer for {{ input.shop }}.
examples: { corpus: support-examples, top: 4 }
knowledge: { corpus: shop-faq, top: 3 }
cases: support-cases
style: { emoji_share: 0.3 }       # share of conversations that may use emoji; if absent, only measured
input_schema:                     # JSON Schema
  type: object
  properties: { shop: { type: string } }
routing_rules:                    # CEL
  - { condition: "input.shop == 'outlet'", target: support-outlet }
safety_constraints:
  - { type: prohibited_words, words: [包治百病] }
actions:                          # offered to the model as tools
  - name: send_quote
    description: Send our price list when the customer asks to receive it.
    when: [facts.quote_exists, facts.may_see_prices]
    once_per: conversation
    limits: { per_day: 3 }
`;
