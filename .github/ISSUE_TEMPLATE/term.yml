# Written by transjury (fb39adc4bf17c9c1), which keeps your edits.
name: Add a term
description: "Propose a term to translate from English to Simplified Chinese."
title: New term
labels: [entry]
body:
  - type: markdown
    attributes:
      value: >-
        The bot checks this form and opens a pull request that credits you.
        To correct anything, edit the issue.
  - type: input
    id: source
    attributes:
      label: Source term
      description: "In English."
    validations:
      required: true
  - type: input
    id: reference
    attributes:
      label: Reference translation
      description: "The Simplified Chinese you would publish, if there is one."
    validations:
      required: false
  - type: textarea
    id: alternatives
    attributes:
      label: Accepted alternatives
      description: "Other correct translations, one a line."
    validations:
      required: false
  - type: textarea
    id: context
    attributes:
      label: Context sentence
      description: "A sentence in English that shows which meaning is intended."
    validations:
      required: false
  - type: dropdown
    id: domain
    attributes:
      label: Domain
      description: "The subject it belongs to."
      options:
        - "economics"
        - "macroeconomics"
        - "microeconomics"
        - "econometrics"
        - "dynamic-programming"
        - "mathematics"
        - "linear-algebra"
        - "calculus"
        - "statistics"
        - "probability"
        - "finance"
        - "game-theory"
        - "optimization"
        - "stochastic-processes"
        - "numerical-methods"
    validations:
      required: true
  - type: dropdown
    id: difficulty
    attributes:
      label: Difficulty
      description: "How hard it is to translate well."
      options:
        - "basic"
        - "intermediate"
        - "advanced"
    validations:
      required: true
  - type: input
    id: origin
    attributes:
      label: Where it comes from
      description: "A page, book or link. Add only text that you may share."
    validations:
      required: false
