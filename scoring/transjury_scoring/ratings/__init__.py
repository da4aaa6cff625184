"""Ratings from votes on texts, the decision that they support, and what to ask next.

Systems, items and voters are numbers here, and strengths are log-odds. Start reading at `model`,
then `decision` and `choice`. docs/ratings.md has the equations.
"""
