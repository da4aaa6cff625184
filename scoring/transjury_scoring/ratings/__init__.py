"""Bradley-Terry ratings from votes on texts, the decision they support, and what to ask next.

Systems and entries are indices here, and strengths are log-odds. docs/ratings.md has the method.
"""
