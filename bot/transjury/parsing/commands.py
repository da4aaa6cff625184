"""Finding the slash commands in a comment."""

import re
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

NAMES = (
    *("vote", "suggest", "pairs", "tally", "translate", "why"),
    *("benchmark", "eval", "cancel", "stats", "help"),
)

# One character for one, so that a match's positions hold in the text as typed.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NARROW |= str.maketrans("\u3000\u00a0、。【】", "  ,.[]")
_COMMAND = re.compile(r" {0,3}/([A-Za-z]{1,20})(?:[:,.!?]?(?:\s+|$)|:|(?=[^\x00-\x7f]))")
_MAIL_TAIL = re.compile(
    r"^(?:-- ?$|_{10,}$|Sent from |Get Outlook for |发自我的|From: .*\n(?:Sent|Date): "
    r"|-{2,}(?: |&nbsp;)?(?:Original|Replied|原始邮件|回复的原邮件)"
    # A time or an address tells a mail's header from a translation's "Keynes wrote:".
    r"|(?=.{0,200}(?:\d:\d\d|@))(?:On .{0,200}(?:\n.{0,200})?wrote|.{0,200}写道)[:：] ?$)",
    re.MULTILINE,
)
_INLINE_HIDING = re.compile(r"`+|<!--|-->|</?(?:blockquote|code|pre)\b[^<>]*>", re.IGNORECASE)


class Command(NamedTuple):
    """`words` is the rest of the line; `text` runs on to the next command."""

    name: str
    words: str
    text: str


def narrow(text: str) -> str:
    return text.translate(_NARROW)


def own_words(body: str) -> str:
    """A comment without a mail client's signature and quoted thread."""
    text = re.sub(r"\r\n?", "\n", body).lstrip("\ufeff\u200b")
    tail = _MAIL_TAIL.search(text)
    return text[: tail.start()] if tail else text


def find_commands(body: str) -> list[Command]:
    """Commands that start a line outside quotes, code and HTML, and near misses of their names."""
    lines = own_words(body).split("\n")
    found = _command_lines(lines)
    commands = []
    for start, end in pairwise([*found, len(lines)]):
        words = lines[start][found[start].end() :]
        rest = "\n".join([words, *lines[start + 1 : end]])
        commands.append(Command(found[start][1].lower(), words.strip(), rest.strip()))
    return commands


def without_commands(body: str) -> str:
    lines = own_words(body).split("\n")
    found = _command_lines(lines)
    return "\n".join(line for number, line in enumerate(lines) if number not in found)


def _command_lines(lines: list[str]) -> dict[int, re.Match[str]]:
    # With Chinese input on, the slash key types 、
    slashed = ("/" + line[1:] if line.startswith("、") else line for line in lines)
    found = {
        number: match
        for number, line in enumerate(slashed)
        if (match := _COMMAND.match(narrow(line))) and _is_meant(match[1].lower())
    }
    inert = _inert_lines(lines) if found else ()
    return {number: match for number, match in found.items() if number not in inert}


@lru_cache
def _is_meant(name: str) -> bool:
    """A longer word that starts like a command, such as /benchmarks, is somebody else's."""
    if name in NAMES:
        return True
    return not name.startswith(NAMES) and bool(get_close_matches(name, NAMES, cutoff=0.75))


def _inert_lines(lines: list[str]) -> set[int]:
    text = "\n".join(lines)
    if "\n" not in text.rstrip():
        return set()
    from markdown_it import MarkdownIt

    inert: set[int] = set()
    open_tags = 0
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        numbers = range(*token.map) if token.map else range(0)
        # A pasted screenshot opens an HTML block, but the line below it shows as it was typed.
        is_html = token.type == "html_block" and not token.content.startswith("<img ")
        if is_html or token.type in ("fence", "code_block", "blockquote_open"):
            inert.update(numbers)
        if token.type in ("inline", "html_block"):
            hidden, open_tags = _hidden_inline([lines[number] for number in numbers], open_tags)
            inert.update(numbers[index] for index in hidden)
    return inert


def _hidden_inline(lines: list[str], open_tags: int) -> tuple[list[int], int]:
    """The lines of a block that begin inside a code span, an HTML comment or a quoting tag."""
    hidden: list[int] = []
    inside_span: list[int] = []
    closer = ""
    for index, line in enumerate(lines):
        if open_tags:
            hidden.append(index)
        elif closer:
            inside_span.append(index)
        for mark in _INLINE_HIDING.findall(line):
            if mark == closer:  # an opener that is never closed hides nothing
                hidden += inside_span
                closer, inside_span = "", []
            elif closer or mark == "-->":
                continue
            elif mark[0] == "`" or mark == "<!--":
                closer = "-->" if mark == "<!--" else mark
            else:
                open_tags = max(0, open_tags + (-1 if mark[1] == "/" else 1))
    return hidden, open_tags
