"""Roles, which MyST writes as {ref}`text <target>` and reST as :ref:`text <target>`."""

import re

from transjury_scoring.documents.blocks import Span
from transjury_scoring.documents.tex import math_key
from transjury_scoring.text import HOLE

REST_ROLE = re.compile(r"(?<![A-Za-z0-9]):(?P<role>[a-z][a-z:+-]{0,40}):`(?P<content>[^`]{1,500})`")
REST_LINK = re.compile(r"`(?P<shown>[^`<]{1,300})<(?P<address>[^`<>]{1,500})>`__?")
# Roles that hold words for the reader, and not the name of something.
_PROSE_ROLES = frozenset(
    {"index", "abbr", "emphasis", "strong", "u", "underline", "del", "strike", "sub", "sup"}
    | {"subscript", "superscript", "guilabel", "menuselection", "dfn", "sc", "smallcaps", "kbd"}
)


def read_role(name: str, content: str, written: str) -> tuple[str, Span]:
    """Return the words that a role shows, and its span."""
    if name == "math":
        return HOLE, Span("math", math_key(content), written)
    shown, target = _split_role(content)
    if name in _PROSE_ROLES:
        shown = shown or content
        target = ""
    if name.startswith("cite"):
        keys = [key.strip() for key in target.split(",")]
        target = ",".join(sorted(keys))
    if name == "term":  # Sphinx looks terms up in any case
        target = target.lower()
    # A tilde only shortens the name that is shown.
    target = " ".join(target.split()).removeprefix("~")
    return shown.strip() or HOLE, Span("role", f"{{{name}}}{target}", written)


def _split_role(content: str) -> tuple[str, str]:
    """Split `shown text <target>` into its two parts. Without brackets, all of it is the target."""
    shown, bracket, target = content.rstrip().rpartition("<")
    if bracket and target.endswith(">"):
        return shown, target.removesuffix(">")
    return "", content
