"""Statements that were changed, lost or added in translated code."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from transjury_scoring.checks.code import adapting, in_examples
from transjury_scoring.checks.code.labels import remove_added_labels
from transjury_scoring.checks.code.statements import Statement, is_plain_text, statements
from transjury_scoring.checks.code.string_uses import uses
from transjury_scoring.checks.code.strings import StringPair, string_findings
from transjury_scoring.checks.code.tokens import STRING
from transjury_scoring.checks.describing import block_finding, contrast
from transjury_scoring.checks.examples import looks_like_code
from transjury_scoring.checks.inline_code import NAME
from transjury_scoring.checks.renaming import Renamings
from transjury_scoring.checks.rules import LOCALISED_MARK, Rules
from transjury_scoring.documents import Block, Match
from transjury_scoring.documents.differences import stretches
from transjury_scoring.documents.myst.directives import code_language
from transjury_scoring.finding import Finding

_MOST_PAIRED = 50  # changed statements in a row; pairing them takes quadratic time
_LEAST_SIMILARITY = 0.5
_FONT = re.compile("font", re.IGNORECASE)
_LEAST_SHARED = 0.3  # of the names in two blocks; below it they are two different programs
_MOST_FOR_OTHER_CODE = 3  # findings


def code_findings(matches: list[Match], rules: Rules) -> list[Finding]:
    """Check all of a document's code at once, since a name from one cell is used in another."""
    cells = [match for match in matches if match.source[0].kind == "code"]
    findings: list[Finding] = []
    strings: list[StringPair] = []
    unchanged = []
    renamings = Renamings(matches)
    for cell in cells:
        if cell.source[0].text == cell.target[0].text:
            unchanged.append((cell.source[0], cell.target[0]))
            continue
        cell_findings, cell_strings = _compare(cell.source[0], cell.target[0], renamings, rules)
        findings += cell_findings
        strings += cell_strings
    # An unchanged cell matters only if it still uses a string that was translated elsewhere.
    translated = {string.old for string in strings if string.new != string.old}
    for source, target in unchanged:
        if any(f'{old}"' in source.text or f"{old}'" in source.text for old in translated):
            _, cell_strings = _compare(source, target, renamings, rules)
            strings += cell_strings
    return findings + list(string_findings(strings, rules))


def _compare(
    source: Block, target: Block, renamings: Renamings, rules: Rules
) -> tuple[list[Finding], list[StringPair]]:
    """Return a finding for each changed line, and the strings of all the others."""
    language = code_language(source.argument)
    source_code = _checked_statements(source, language, rules)
    target_code = source_code
    if target.text != source.text:
        target_code = _checked_statements(target, language, rules)
        remove_added_labels(source_code, target_code)
    findings, strings = _differences(source, target, source_code, target_code)
    is_an_example = not source.name  # it is shown, and not run
    if is_an_example:
        findings = [_in_an_example(one, source, target, renamings, rules) for one in findings]
    faults = [finding for finding in findings if not finding.is_warning]
    if len(faults) > _MOST_FOR_OTHER_CODE and is_other_code(source, target):
        problem = "This is other code than the source has"
        return [block_finding("code", source, target, problem, source.text, target.text)], []
    may_be_adapted = is_an_example and faults and not adapting.has_a_slip(faults, source, target)
    if may_be_adapted and adapting.has_new_code(target, source_code, target_code):
        findings = [finding.as_warning() for finding in findings]
    return findings, strings


def _in_an_example(
    finding: Finding, source: Block, target: Block, renamings: Renamings, rules: Rules
) -> Finding:
    """Return a warning in place of a fault, if only what an example may translate has changed."""
    is_for_the_reader = in_examples.may_be_for_the_reader(finding, source, target, rules)
    if is_for_the_reader or in_examples.is_renamed(finding, source, target, renamings):
        return finding.as_warning()
    return finding


def _differences(
    source: Block, target: Block, source_code: list[Statement], target_code: list[Statement]
) -> tuple[list[Finding], list[StringPair]]:
    """Return a fault for each line that was changed, lost or added, and all other strings."""
    source_shapes = [statement.shape for statement in source_code]
    target_shapes = [statement.shape for statement in target_code]
    findings: list[Finding] = []
    strings: list[StringPair] = []
    for stretch in stretches(source_shapes, target_shapes):
        old = source_code[stretch.left]
        new = target_code[stretch.right]
        if stretch.is_equal:
            strings += _string_pairs(source, target, old, new)
            continue
        previous = stretch.right.start - 1
        next_line = target_code[previous].last_line + 1 if previous >= 0 else 0
        for old_run, new_run in _paired_runs(old, new):
            if old_run and new_run:
                findings += _changed(source, target, old_run[0], new_run[0])
            elif old_run:
                line = min(target.text_line + next_line, target.last_line)
                findings.append(_missing(source, old_run, line))
            elif any(LOCALISED_MARK not in _as_written(target, [one]) for one in new_run):
                findings.append(_added(source, target, new_run))
            if new_run:
                next_line = new_run[-1].last_line + 1
    return findings, strings


def is_other_code(source: Block, target: Block) -> bool:
    """Say whether two blocks are code, and have few of their names in common."""
    if source.kind != "code" or target.kind != "code" or source.text == target.text:
        return False
    language = code_language(source.argument)
    if is_plain_text(language) or not (language or looks_like_code(source.text)):
        return False  # it may be prose, whose words are translated
    expected = _names(source)
    found = _names(target)
    return len(expected & found) < _LEAST_SHARED * len(expected | found)


def _names(block: Block) -> set[str]:
    code = statements(block.text, code_language(block.argument))
    shapes = [statement.shape for statement in code]
    return set(NAME.findall(" ".join(shapes)))


def _paired_runs(
    old: list[Statement], new: list[Statement]
) -> Iterator[tuple[list[Statement], list[Statement]]]:
    """Yield each changed statement with what it became, and each run that was lost or added."""
    if len(old) == len(new):
        for old_statement, new_statement in zip(old, new, strict=True):
            yield [old_statement], [new_statement]
        return
    start = 0
    lost: list[Statement] = []
    for statement in old:
        index = _most_similar(statement, new, start)
        if index is None:
            lost.append(statement)
            continue
        yield from _unpaired_runs(lost, new[start:index])
        yield [statement], [new[index]]
        lost = []
        start = index + 1
    yield from _unpaired_runs(lost, new[start:])


def _unpaired_runs(
    lost: list[Statement], added: list[Statement]
) -> Iterator[tuple[list[Statement], list[Statement]]]:
    if lost:
        yield lost, []
    if added:
        yield [], added


def _most_similar(statement: Statement, candidates: list[Statement], start: int) -> int | None:
    best = None
    best_similarity = _LEAST_SIMILARITY
    shape = statement.shape
    for index in range(start, min(len(candidates), start + _MOST_PAIRED)):
        similarity = Indel.normalized_similarity(shape, candidates[index].shape)
        if similarity > best_similarity:
            best = index
            best_similarity = similarity
    return best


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
    # Plots need another font to draw another script.
    sets_a_font = bool(_FONT.search(_as_written(target, new)))
    return Finding("code", line, source.text_line, "Code was added", *excerpts, sets_a_font)


def _changed(source: Block, target: Block, old: Statement, new: Statement) -> Iterator[Finding]:
    """Yield a finding for each line of a statement on which a symbol differs."""
    problem = "Code differs" if old.indent == new.indent else "Code is indented differently"
    old_symbols = [token.symbol for token in old.tokens]
    new_symbols = [token.symbol for token in new.tokens]
    old_lines = {}  # by the line of the translation
    for stretch in stretches(old_symbols, new_symbols):
        if not stretch.is_equal:
            old_token = old.tokens[min(stretch.left.start, len(old.tokens) - 1)]
            before = new.tokens[max(stretch.right.start - 1, 0)]
            for token in new.tokens[stretch.right] or [before]:
                old_lines[token.line] = old_token.line
    if not old_lines and old.indent != new.indent:
        old_lines[new.first_line] = old.first_line
    # The comparison may mark the final comma of an unchanged line, in place of the next line's.
    unchanged = set(source.lines[old.first_line : old.last_line + 1])
    changed = [new_line for new_line in old_lines if target.lines[new_line] not in unchanged]
    for new_line in changed or old_lines:
        old_line = old_lines[new_line]
        excerpts = contrast(source.lines[old_line], target.lines[new_line])
        lines = (target.text_line + new_line, source.text_line + old_line)
        yield Finding("code", *lines, problem, *excerpts)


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
                is_run=bool(source.name),
            )
