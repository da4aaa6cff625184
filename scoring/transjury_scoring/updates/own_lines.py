"""The lines that only a translation has, such as those that load a font for plots."""

from transjury_scoring.checks.rules import LOCALISED_MARK
from transjury_scoring.documents.blocks import Match
from transjury_scoring.documents.differences import stretches
from transjury_scoring.updates.revisions import Version, pair_by_likeness


def lines_only_in_translation(match: Match, source: Version, translation: Version) -> list[str]:
    """Return the lines of a block that has no source, or the lines that were added to code."""
    lines: list[str] = []
    for block in match.target:
        lines += translation.own_lines[block]
    if match.source:
        if match.source[0].kind != "code":
            return []
        lines = _added_to_code(source.own_lines[match.source[0]], lines)
    # A fence or a bracket on a line of its own says nothing.
    return [line.strip() for line in lines if any(map(str.isalnum, line)) and line[:3] != "```"]


def _added_to_code(source: list[str], translated: list[str]) -> list[str]:
    added = []
    for stretch in stretches(source, translated):
        if stretch.is_equal:
            continue
        theirs = source[stretch.left]
        ours = translated[stretch.right]
        # A line with a translated comment or label stands for a line of the source.
        alike = pair_by_likeness(_spaced(theirs), _spaced(ours))
        spare = len(theirs) - len(alike)
        for place, line in enumerate(ours):
            if LOCALISED_MARK in line:
                added.append(line)
            elif place in alike:
                continue
            elif spare and (line.lstrip().startswith("#") or not line.isascii()):
                spare -= 1  # Nearly all of it was translated.
            else:
                added.append(line)
    return [line for line in added if line not in source]


def _spaced(lines: list[str]) -> dict[int, str]:
    """Number the lines, and part their characters, since a line of code has too few words."""
    return {place: " ".join(line) for place, line in enumerate(lines)}
