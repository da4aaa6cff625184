"""Calling models: which one a name means, what may be spent, making the calls, and the judge."""
