"""A translation benchmark that lives in a GitHub repository."""
