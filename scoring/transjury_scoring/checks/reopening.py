"""A lost opening fence turns code into prose and prose into code. Put back, it is one fault."""

from transjury_scoring.checks.blocks import never_opened
from transjury_scoring.documents import Block, parse
from transjury_scoring.finding import Finding


def reopen(
    source: list[Block], target: list[Block], text: str, lines_before: int
) -> tuple[list[Block], Finding] | None:
    """The translation's blocks with the first lost opening restored, and the finding."""
    ours, theirs = ([b for b in side if b.fence not in ("", "$$")] for side in (source, target))
    for old, stray in zip(ours, theirs, strict=False):
        if (old.name or old.argument) and not (stray.name or stray.argument or stray.closing):
            break
    else:
        return None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    closing = stray.line - 1 - lines_before
    # The opening takes the place of a blank line, so that every line keeps its number.
    blanks = (number for number in range(closing) if not lines[number].strip())
    likely = closing - (old.last_line - old.line)
    place = min(blanks, key=lambda number: abs(number - likely), default=None)
    if place is None or not old.is_closed:
        return None
    lines[place] = lines[closing].rstrip() + f"{{{old.name}}} " * bool(old.name) + old.argument
    restored = parse("\n".join(lines), lines_before=lines_before)
    if not any(block.fence and block.last_line == stray.line for block in restored):
        return None
    return restored, never_opened(old, stray)
