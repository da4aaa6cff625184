# Every key has a default. Check your changes with `transjury validate`.

language_pair:
  source: en
  target: zh-cn

# The system in use. It is in every /compare, and stays unless there is a reason to switch.
# production: claude:default

# A URL or a file in action-translation's format. It is copied to data/glossary.json.
# `transjury glossary refresh` copies it again.
glossary_path: data/glossary-source.json

# The choices in the issue forms. After a change, run `transjury forms`.
domains:
  - economics
  - macroeconomics
  - microeconomics
  - econometrics
  - dynamic-programming
  - mathematics
  - linear-algebra
  - calculus
  - statistics
  - probability
  - finance
  - game-theory
  - optimization
  - stochastic-processes
  - numerical-methods

# How many entries you aim for.
targets:
  terms: 500
  sentences: 100
  paragraphs: 30

# voting:
#   open_pairs: 10  # judging issues kept open
#   votes_per_pair: 1
#   voters: anyone  # or collaborators, or a list of logins

# Caps on spending, in US dollars.
# budget:
#   per_command: 5
#   per_month: 25

# Names for `model=`, besides claude, openai and gemini. Add a key_variable as a repository
# secret, and run `transjury forms` to pass it to work.yml.
# models:
#   hosted:
#     provider: openai
#     id: qwen
#     base_url: https://llm.example.org/v1
#     key_variable: HOSTED_API_KEY
#     price: {input: 0.2, output: 0.6}  # per million tokens
