"""Translators that listen. Each module imports its SDK, so import only the one in use."""
