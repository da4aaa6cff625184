"""From MyST, or another dialect of Markdown, to blocks."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from transjury_scoring.documents.blocks import PROSE_KINDS, Block, BlockKind
from transjury_scoring.documents.links import addresses
from transjury_scoring.documents.myst import directives
from transjury_scoring.documents.myst.inline import parse_inline
from transjury_scoring.documents.myst.parser import myst_parser
from transjury_scoring.documents.myst.templates import split_heading_id

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_NESTING = 20
_MYST_FENCES = "`~:"
_CODE_FENCES = "`~{"  # the first marks of fences that hold code, unless they name a directive
# One line that no other kind of block could start with. Most terms and sentences are like this,
# and they are read without loading the parser.
_ONE_LINE_PARAGRAPH = re.compile(r"(?!import |export )(?:[^\W\d_]|\{\w|\$[^$\n]|\*\*\w)[^\n]*\n*")
_INLINE_MATH_OR_CODE = re.compile(r"\$\$?[^$]{1,2000}\$\$?|`[^`]{1,200}`")
_SIGN_OF_CODE = re.compile(
    r"[a-z_]\(|=|^ *(import|from \w+ import|pip|conda|git|cd|\$|>>>) ", re.MULTILINE
)
# These tables have markdown-it's names for its tokens.
_CONTAINERS = {
    "bullet_list_open": "list",
    "ordered_list_open": "numbered list",
    "blockquote_open": "quote",
}
_ENDS_OF_CONTAINERS = {name.replace("_open", "_close") for name in _CONTAINERS}
_PARTS_OF_BLOCKS = ("inline", "list_item_open")
_VERBATIM_KINDS: dict[str, BlockKind] = {
    "code_block": "code",
    "amsmath": "math",
    "hr": "rule",
    "myst_block_break": "rule",
}


def read(text: str) -> list[Block]:
    """Return the blocks of a MyST document. Comments are left out."""
    reader = _Reader()
    if _ONE_LINE_PARAGRAPH.fullmatch(text):
        reader.blocks.append(Block("paragraph", 1, 1, text.strip()))
    else:
        reader.read_document(text)
    # Inline markup comes last, because a link may be defined after it is used.
    for block in reader.blocks:
        reader.read_inline(block)
    return reader.blocks


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._definitions: dict[str, Any] = {}  # markdown-it keeps links and footnotes here

    def read_document(self, text: str) -> None:
        """Add the front matter, if there is any, and then the body."""
        if text.startswith(("---", "+++")):
            lines = text.split("\n")
            options, line_count = directives.split_front_matter(lines)
            if options:
                head = "\n".join(lines[:line_count])
                self.blocks.append(Block("front_matter", 1, line_count, options=options, head=head))
                self._read_body("\n".join(lines[line_count:]), line_count, ())
                return
        self._read_body(text, 0, ())

    def read_inline(self, block: Block) -> None:
        """Fill in the prose and spans of a block. A directive's title counts as prose."""
        if block.kind == "heading":
            title, block.name = split_heading_id(block.text)
            block.prose, block.spans = parse_inline(title, self._definitions)
        elif block.kind in PROSE_KINDS:
            block.prose, block.spans = parse_inline(block.text, self._definitions)
        elif block.argument and (block.has_keyword or directives.has_title(block.name)):
            block.text_line = block.line
            block.text = block.text or block.argument
            block.prose, block.spans = parse_inline(block.argument, self._definitions)

    def _read_body(self, text: str, lines_before: int, within: tuple[str, ...]) -> None:
        """Add the blocks of a whole document, or of the body of a directive."""
        tokens = myst_parser().parse(text, self._definitions)
        for index, token in enumerate(tokens):
            if token.type in _CONTAINERS:
                within = (*within, _CONTAINERS[token.type])
            elif token.type in _ENDS_OF_CONTAINERS:
                within = within[:-1]
            elif token.map and token.type not in _PARTS_OF_BLOCKS:
                start, end = token.map
                first_line = lines_before + start + 1
                block = Block("paragraph", first_line, lines_before + end, within=within)
                self._add(block, tokens, index)

    def _add(self, block: Block, tokens: "list[Token]", index: int) -> None:
        token = tokens[index]
        if token.type == "fence":
            self._add_fenced(block, token)
        elif token.type == "code_block" and not _is_code(token, block.within):
            self._read_body(token.content, block.line - 1, (*block.within, "indent"))
        elif _fill_prose(block, tokens, index) or _fill_other(block, token):
            self.blocks.append(block)

    def _add_fenced(self, block: Block, token: "Token") -> None:
        self.blocks.append(block)
        block.fence = token.markup
        block.closing = token.meta["closing"]
        block.head = token.meta["opening"]
        if block.fence == "$$":
            block.kind = "math"
            block.text = token.content
            if token.info:
                block.options["label"] = token.info.strip()
            return
        block.name, block.argument = directives.split_info(token.info)
        lines = token.content.split("\n")
        option_lines = 0
        if block.name and block.fence[0] in _MYST_FENCES:
            block.options, option_lines = directives.split_options(lines)
            block.head = "\n".join([block.head, *lines[:option_lines]])
        elif block.fence[0] not in _CODE_FENCES:
            block.name, block.argument = directives.split_keyword(token.info)
        block.text = "\n".join(lines[option_lines:])
        block.text_line = block.line + option_lines + 1
        self._read_fenced_body(block)

    def _read_fenced_body(self, block: Block) -> None:
        name = block.name.lower()
        is_plain_fence = not name and block.fence[0] in _CODE_FENCES
        if name == "math":
            block.kind = "math"
            block.text = f"{block.argument} {block.text}"
            block.argument = ""
        elif is_plain_fence or (name in directives.CODE and block.fence[0] in _MYST_FENCES):
            block.kind = "code"
        elif name in directives.NOT_MYST or len(block.within) >= MAX_NESTING:
            block.kind = "directive"
            block.spans = tuple(addresses(block.text))
        else:
            block.kind = "directive"
            body = block.text
            block.text = ""
            self._read_body(body, block.text_line - 1, (*block.within, f"{{{name}}}"))


def _is_code(token: "Token", within: tuple[str, ...]) -> bool:
    """Say whether indented text is code. Authors often indent prose too far."""
    indented = token.content
    if token.info or len(within) >= MAX_NESTING:
        return True
    if indented.lstrip().startswith(("* ", "- ", "1. ")):
        return False
    return bool(_SIGN_OF_CODE.search(_INLINE_MATH_OR_CODE.sub("", indented)))


def _fill_prose(block: Block, tokens: "list[Token]", index: int) -> bool:
    """Fill in a table row, heading, list item or paragraph. Return False for any other token."""
    token = tokens[index]
    if token.type == "tr_open":
        cells = _cells_of_row(tokens, index)
        block.kind = "row"
        block.text = " | ".join(cells)
        block.level = len(cells) - cells.count("")
    elif token.type == "heading_open":
        block.kind = "heading"
        block.text = tokens[index + 1].content
        block.level = int(token.tag.removeprefix("h"))
    elif token.type == "paragraph_open":
        block.text = tokens[index + 1].content
        if index > 0 and tokens[index - 1].type == "list_item_open":
            block.kind = "item"
            block.level = sum(name.endswith("list") for name in block.within)
    else:
        return False
    return True


def _cells_of_row(tokens: "list[Token]", index: int) -> list[str]:
    cells = []
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            cells.append(tokens[index].content)
        index += 1
    return cells


def _fill_other(block: Block, token: "Token") -> bool:
    """Fill in a block that is neither prose nor fenced. Return False if the token is no block."""
    if token.type in _VERBATIM_KINDS:
        block.kind = _VERBATIM_KINDS[token.type]
        block.text = token.content
        block.argument = token.info
        block.head = token.markup
        block.text_line = block.line
    elif token.type == "myst_target":
        block.kind = "target"
        block.name = token.content
    elif token.type == "definition":
        block.kind = "definition"
        block.text = unquote(token.meta["url"])
    elif token.type == "footnote_reference_open":
        block.kind = "definition"
        block.name = "^" + token.meta["label"]
    elif token.type == "html_block" and not token.content.lstrip().startswith("<!--"):
        block.kind = "html"
        block.text = token.content
        block.spans = tuple(addresses(token.content))
    else:
        return False
    return True
