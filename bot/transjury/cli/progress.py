"""Showing how far a long job has come."""

import sys

import click

_BAR_WIDTH = 30


def show_count(label: str, count: int, total: int | None) -> None:
    """Draw a bar in a terminal. A log gets one plain line for each call."""
    if total is None:
        click.echo(f"{label}: {count:,}", err=True)
    elif not sys.stderr.isatty():
        click.echo(f"{label}: {count:,} of {total:,}", err=True)
    else:
        bar = ("#" * (_BAR_WIDTH * count // total)).ljust(_BAR_WIDTH, "-")
        click.echo(f"\r{label} [{bar}] {count:,} of {total:,}", nl=count == total, err=True)
