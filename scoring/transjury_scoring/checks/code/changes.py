"""Statements that were changed, lost or added in translated code."""

from collections.abc import Iterator

from transjury_scoring.checks.code.labels import remove_added_labels
from transjury_scoring.checks.code.statements import Statement, statements
from transjury_scoring.checks.code.string_uses import uses
from transjury_scoring.checks.code.strings import StringPair, string_findings
from transjury_scoring.checks.code.tokens import STRING
from transjury_scoring.checks.describing import contrast
from transjury_scoring.checks.rules import LOCALISED_MARK, Rules
from transjury_scoring.documents import Block, Match
from transjury_scoring.documents.differences import stretches
from transjury_scoring.finding import Finding


def code_findings(matches: list[Match], rules: Rules) -> list[Finding]:
    """Check all of a document's code at once, since a name from one cell is used in another."""
    cells = [match for match in matches if match.source[0].kind == "code"]
    if all(cell.source[0].text == cell.target[0].text for cell in cells):
        return []
    findings: list[Finding] = []
    strings: list[StringPair] = []
    for cell in cells:
        cell_findings, cell_strings = _compare(cell.source[0], cell.target[0], rules)
        findings += cell_findings
        strings += cell_strings
    return findings + list(string_findings(strings, rules))


def _compare(source: Block, target: Block, rules: Rules) -> tuple[list[Finding], list[StringPair]]:
    """Return a finding for each run of changed statements, and the strings of all the others."""
    language = source.argument.partition(" ")[0]
    source_code = _checked_statements(source, language, rules)
    target_code = source_code
    if target.text != source.text:
        target_code = _checked_statements(target, language, rules)
        remove_added_labels(source_code, target_code)
    source_shapes = [statement.shape for statement in source_code]
    target_shapes = [statement.shape for statement in target_code]
    findings = []
    strings: list[StringPair] = []
    for stretch in stretches(source_shapes, target_shapes):
        old = source_code[stretch.left]
        new = target_code[stretch.right]
        if stretch.is_equal:
            strings += _string_pairs(source, target, old, new)
        elif old and new:
            findings.append(_changed(source, target, old, new))
        elif old:
            previous = stretch.right.start - 1
            line = target_code[previous].first_line if previous >= 0 else 0
            findings.append(_missing(source, old, target.text_line + line))
        elif any(LOCALISED_MARK not in _as_written(target, [statement]) for statement in new):
            findings.append(_added(source, target, new))
    return findings, strings


def _checked_statements(block: Block, language: str, rules: Rules) -> list[Statement]:
    """Return a block's statements, except those that are allowed to differ."""
    found = statements(block.text, language)
    if not rules.allow_code:
        return found
    allowed = {number for number, line in enumerate(block.lines) if rules.allows_code(line)}
    return [statement for statement in found if statement.first_line not in allowed]


def _missing(source: Block, old: list[Statement], line: int) -> Finding:
    source_line = source.text_line + old[0].first_line
    excerpts = contrast(_as_written(source, old), "")
    return Finding("code", line, source_line, "Code is missing", *excerpts)


def _added(source: Block, target: Block, new: list[Statement]) -> Finding:
    line = target.text_line + new[0].first_line
    excerpts = contrast("", _as_written(target, new))
    return Finding("code", line, source.text_line, "Code was added", *excerpts)


def _changed(source: Block, target: Block, old: list[Statement], new: list[Statement]) -> Finding:
    problem = "Code differs" if old[0].indent == new[0].indent else "Code is indented differently"
    old_line = old[0].first_line
    new_line = new[0].first_line
    expected = _as_written(source, old)
    found = _as_written(target, new)
    # Point at the first symbol that differs, and not at a translated label on a line above it.
    for old_token, new_token in zip(old[0].tokens, new[0].tokens, strict=False):
        if old_token.symbol != new_token.symbol:
            old_line = old_token.line
            new_line = new_token.line
            expected = source.lines[old_line]
            found = target.lines[new_line]
            break
    line = target.text_line + new_line
    return Finding("code", line, source.text_line + old_line, problem, *contrast(expected, found))


def _as_written(block: Block, run: list[Statement]) -> str:
    return "\n".join(block.lines[run[0].first_line : run[-1].last_line + 1])


def _string_pairs(
    source: Block, target: Block, old: list[Statement], new: list[Statement]
) -> Iterator[StringPair]:
    """Yield the strings of statements that are the same in all else."""
    for old_statement, new_statement in zip(old, new, strict=True):
        old_strings = [token for token in old_statement.tokens if token.symbol == STRING]
        if not old_strings:
            continue
        new_strings = [token for token in new_statement.tokens if token.symbol == STRING]
        string_uses = uses(old_statement.tokens)
        for old_string, new_string, use in zip(old_strings, new_strings, string_uses, strict=True):
            yield StringPair(
                old=old_string.value,
                new=new_string.value,
                use=use,
                source_line=source.text_line + old_string.line,
                line=target.text_line + new_string.line,
            )
