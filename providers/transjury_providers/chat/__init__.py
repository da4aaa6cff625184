"""Protocols that translate text. Each imports its SDK, so `connect` loads only one of them."""
