"""Inline marks that a site's builder reads: template tags, attribute lists and heading ids."""

import re

from transjury_scoring.documents.blocks import Span

# Hugo, Jinja and Liquid, the macros and includes of MkDocs, and the alerts of GitHub.
TEMPLATE_TAG = re.compile(
    r"\{\{<.{1,1000}?>\}\}|\{\{%.{1,1000}?%\}\}|\{%[\s-].{1,1000}?%\}"
    r"|\{\* .{1,500}? \*\}|\{!.{1,500}?!\}|\[![A-Za-z]{3,12}\](?![(\[])",
    re.DOTALL,
)
# A comment, or attributes such as `{.wide width=50%}`. A reader sees neither.
UNSEEN = re.compile(
    r"\{/\*.{0,1000}?\*/\}|\{#\s.{0,1000}?#\}"
    r"""|\{:?\s*(?:(?:[.#][\w-]++|[\w-]++=(?:"[^"]*+"|'[^']*+'|[^\s{}]++))\s*+){1,12}\}""",
    re.DOTALL,
)
_HEADING_ID = re.compile(r"\\?\{(?::|/\*)?\s*(?:\.[\w-]+\s+)*#(?P<id>[^\s{}*\\]+)[^{}]*\}\s*$")
_SHOWN_ATTRIBUTE = re.compile(
    r"""\s(?:title|text|caption|alt|label|header|heading|summary|description|subtitle|tooltip)"""
    r"""\s*=\s*(?:"[^"]*"|'[^']*')""",
    re.IGNORECASE,
)


def template_span(tag: str) -> Span:
    """Return the span of a template tag. The attributes that a reader sees may be translated."""
    key = "".join(without_shown_attributes(tag).split())
    return Span("template", key.upper() if key.startswith("[!") else key, tag)


def without_shown_attributes(text: str) -> str:
    """Return a tag or the opening of a fence without attributes such as `title="Result"`."""
    return _SHOWN_ATTRIBUTE.sub("", text)


def split_heading_id(heading: str) -> tuple[str, str]:
    """Split `Saving data {#saving}` into the title and the id. Most headings have no id."""
    found = _HEADING_ID.search(heading) if "{" in heading else None
    if not found:
        return heading, ""
    return heading[: found.start()].rstrip(), found["id"]
