"""Checks of a benchmark's set-up. `files` needs no network, and `repository` asks GitHub."""
