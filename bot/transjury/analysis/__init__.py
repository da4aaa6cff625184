"""Totals derived from the stored facts, shared by the bot, the CLI and the dashboard."""
