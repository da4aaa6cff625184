"""The `transjury` command. `root.py` lists the subcommands, and each has a module here."""

from transjury.cli.root import COMMANDS, main

__all__ = ["COMMANDS", "main"]
