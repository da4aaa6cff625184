"""The glossary review: how terms are really translated, and what to change."""
