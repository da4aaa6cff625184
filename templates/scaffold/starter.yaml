# The settings that the starter entries were written for.
language_pair: {source: en, target: zh-cn}
glossary_path: data/glossary-source.json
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
