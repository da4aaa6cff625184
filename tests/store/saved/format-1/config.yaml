budget:
  per_month: 50
domains:
- economics
- mathematics
glossary_path: data/glossary-source.json
judge:
  model: first
models:
  first:
    id: first-model
    price:
      input: 1
      output: 2
    provider: anthropic
  second:
    id: second-model
    price:
      input: 1
      output: 3
    provider: openai
targets:
  terms: 10
voting:
  open_pairs: 1
  second_voter_share: 0
