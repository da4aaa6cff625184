# Written by transjury (b8ec7d700c12c1ad), which keeps your edits.
name: Add a paragraph
description: "Propose a paragraph to translate from English to Simplified Chinese."
title: New paragraph
labels: [entry]
body:
  - type: markdown
    attributes:
      value: >-
        The bot checks this form and opens a pull request that credits you.
        To correct anything, edit the issue.
  - type: textarea
    id: source
    attributes:
      label: Source paragraph
      description: "In English, as written, with any math, code and markup."
    validations:
      required: true
  - type: textarea
    id: reference
    attributes:
      label: Reference translation
      description: "The Simplified Chinese you would publish, if there is one."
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
