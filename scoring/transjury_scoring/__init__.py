"""Checks, metrics and ratings of translations. Nothing here knows about GitHub or the store."""
