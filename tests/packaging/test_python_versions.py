"""The source works on every Python that `pyproject.toml` allows."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches `(?:ab)*+` wrongly. Write `(?>(?:ab)*)`."""
    found = []
    for folder in ("bot", "providers", "scoring"):
        for path in (ROOT / folder).rglob("*.py"):
            if POSSESSIVE_GROUP.search(path.read_text("utf-8")):
                found.append(path.name)
    assert found == []
