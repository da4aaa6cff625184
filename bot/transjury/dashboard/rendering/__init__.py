"""Markdown as a reader sees it, in HTML that is safe to show. `assets/reading.css` styles it."""

from transjury.dashboard.rendering.direction import direction
from transjury.dashboard.rendering.marks import markup_pair, render, render_pair

__all__ = ["direction", "markup_pair", "render", "render_pair"]
