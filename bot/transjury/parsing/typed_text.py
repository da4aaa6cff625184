"""Undoing what keyboards, editors and mail programs do to the text of a post."""

import re

# The full-width forms U+FF01 to U+FF5E lie at a fixed distance from their ASCII twins.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_HALF_WIDTH |= str.maketrans("\u3000\u00a0、。【】", "  ,.[]")

_MAIL_TAIL_STARTS = (
    r"-- ?$",
    r"_{10,}$",
    r"Sent from ",
    r"Get Outlook for ",
    r"发自我的",
    r"From: .*\n(?:Sent|Date): ",
    r"-{2,}(?: |&nbsp;)?(?:Original|Replied|原始邮件|回复的原邮件)",
    # A time or an address tells a mail's header from a translation's "Keynes wrote:".
    r"(?=.{0,200}(?:\d:\d\d|@))(?:On .{0,200}(?:\n.{0,200})?wrote|.{0,200}写道)[:：] ?$",
)
_MAIL_TAIL = re.compile(f"^(?:{'|'.join(_MAIL_TAIL_STARTS)})", re.MULTILINE)


def half_width(text: str) -> str:
    """Return the text with ASCII in place of full-width letters and punctuation.

    Each character gives one character, so a match's positions also hold in the text as typed.
    """
    return text.translate(_HALF_WIDTH)


def plain_lines(body: str) -> str:
    """Return a post's text with LF line ends, and without invisible marks at its start."""
    return re.sub(r"\r\n?", "\n", body).lstrip("\ufeff\u200b")


def without_mail_tail(body: str) -> str:
    """Return a comment without a mail program's signature and quoted thread."""
    text = plain_lines(body)
    tail = _MAIL_TAIL.search(text)
    return text[: tail.start()] if tail else text
