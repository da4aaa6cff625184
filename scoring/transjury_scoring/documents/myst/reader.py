"""From text to blocks."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from transjury_scoring.documents.blocks import PROSE_KINDS, Block, BlockKind
from transjury_scoring.documents.myst import directives
from transjury_scoring.documents.myst.inline import addresses, parse_inline
from transjury_scoring.documents.myst.markdown import markdown
from transjury_scoring.text import composed

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_NESTING = 20
# One line that starts as no other kind of block can: most terms and sentences.
_LONE_PARAGRAPH = re.compile(r"(?:[^\W\d_]|\{\w|\$[^$\n]|\*\*\w)[^\n]*\n*")
_MATH = re.compile(r"\$\$?[^$]{1,2000}\$\$?|`[^`]{1,200}`")
_CODE_SIGN = re.compile(r"[a-z_]\(|=|^ *(import|from \w+ import|pip|conda|git|cd|\$|>>>) ", re.M)
_CONTAINERS = {"bullet_list": "list", "ordered_list": "numbered list", "blockquote": "quote"}
_LEAVES: dict[str, BlockKind] = {
    "code_block": "code",
    "amsmath": "math",
    "hr": "rule",
    "myst_block_break": "rule",
}


def parse(text: str, lines_before: int = 0) -> list[Block]:
    """Blocks in reading order. Comments are left out."""
    text = composed(text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    reader, first = _Reader(), lines_before + 1
    if _LONE_PARAGRAPH.fullmatch(text):
        reader.blocks.append(Block("paragraph", first, first, text.strip()))
    else:
        lines = text.split("\n")
        options, taken = directives.split_options(lines) if text.startswith("---") else ({}, 0)
        if options:
            reader.blocks.append(
                Block("front_matter", first, lines_before + taken, options=options)
            )
        taken *= bool(options)
        reader.read("\n".join(lines[taken:]), lines_before + taken, ())
    for block in reader.blocks:
        if block.kind in PROSE_KINDS:
            block.prose, block.spans = parse_inline(block.text, reader.env)
        elif title := directives.title(block.name.lower(), block.argument):
            block.text_line, block.text = block.line, block.text or title
            block.prose, block.spans = parse_inline(title, reader.env)
    return reader.blocks


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.env: dict[str, Any] = {}

    def read(self, text: str, offset: int, within: tuple[str, ...]) -> None:
        tokens = markdown().parse(text, self.env)
        for index, token in enumerate(tokens):
            container = _CONTAINERS.get(token.type.rpartition("_")[0])
            if container:
                within = (*within, container) if token.nesting > 0 else within[:-1]
            elif token.map:
                first, last = token.map
                block = Block("paragraph", offset + first + 1, offset + last, within=within)
                if token.type == "fence":
                    self._fenced(block, token)
                elif token.type == "code_block" and not _is_code(token.content, within):
                    self.read(token.content, offset + first, (*within, "indent"))
                elif _describe_prose(block, tokens, index) or _describe(block, token):
                    self.blocks.append(block)

    def _fenced(self, block: Block, token: "Token") -> None:
        self.blocks.append(block)
        block.fence, block.closing = token.markup, token.meta["closing"]
        if token.markup == "$$":
            block.kind, block.text = "math", token.content
            block.options = {"label": token.info.strip()} if token.info else {}
            return
        block.name, block.argument = directives.split_info(token.info)
        lines = token.content.split("\n")
        block.options, taken = directives.split_options(lines) if block.name else ({}, 0)
        block.text, block.text_line = "\n".join(lines[taken:]), block.line + taken + 1
        name = block.name.lower()
        if name == "math":
            block.kind, block.text = "math", f"{block.argument} {block.text}"
            block.argument = ""
        elif name in directives.CODE or not (name or token.markup[0] == ":"):
            block.kind = "code"
        else:
            block.kind = "directive"
            if name in directives.OPAQUE or len(block.within) >= MAX_NESTING:
                block.spans = tuple(addresses(block.text))
            else:
                body, block.text = block.text, ""
                self.read(body, block.line + taken, (*block.within, f"{{{name}}}"))


def _is_code(indented: str, within: tuple[str, ...]) -> bool:
    """Authors often indent prose too far, and it is still theirs to have translated."""
    if len(within) >= MAX_NESTING:
        return True
    is_list = indented.lstrip().startswith(("* ", "- ", "1. "))
    return not is_list and bool(_CODE_SIGN.search(_MATH.sub("", indented)))


def _describe_prose(block: Block, tokens: "list[Token]", index: int) -> bool:
    token = tokens[index]
    if token.type == "tr_open":
        cells = []
        while tokens[index].type != "tr_close":
            cells += [tokens[index].content] if tokens[index].type == "inline" else []
            index += 1
        block.kind, block.text, block.level = "row", " | ".join(cells), sum(map(bool, cells))
    elif token.type == "heading_open":
        block.kind, block.text, block.level = (
            "heading",
            tokens[index + 1].content,
            int(token.tag[1]),
        )
    elif token.type == "paragraph_open":
        block.text = tokens[index + 1].content
        if index and tokens[index - 1].type == "list_item_open":
            block.kind = "item"
            block.level = sum(name.endswith("list") for name in block.within)
    else:
        return False
    return True


def _describe(block: Block, token: "Token") -> bool:
    if token.type in _LEAVES:
        block.kind, block.text, block.text_line = _LEAVES[token.type], token.content, block.line
    elif token.type == "myst_target":
        block.kind, block.name = "target", token.content
    elif token.type == "definition":
        block.kind, block.text = "definition", unquote(token.meta["url"])
    elif token.type == "footnote_reference_open":
        block.kind, block.name = "definition", f"^{token.meta['label']}"
    elif token.type == "html_block" and not token.content.lstrip().startswith("<!--"):
        block.kind, block.text = "html", token.content
        block.spans = tuple(addresses(token.content))
    else:
        return False
    return True
