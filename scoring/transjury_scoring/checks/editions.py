"""What each language's edition of a page has for itself: a menu of languages, badges, a notice."""

import re
from functools import cache

from transjury_scoring.documents import Block

# What languages call themselves, and a few names that English menus use.
_NAMES = (
    r"English|Chinese|Japanese|Korean|Deutsch|Español|Français|Italiano|Português|Nederlands"
    r"|Polski|Türkçe|Tiếng Việt|(?:Bahasa )?Indonesia|Svenska|Čeština|Magyar|Română|Русский"
    r"|Українська|Ελληνικά|العربية|فارسی|עברית|हिन्दी|हिंदी|বাংলা|ไทย|日本語|한국어"
    r"|(?:[简簡繁正][体體])?中文"
)
_TAG = re.compile(r"<[^<>]*>")
_LETTERS_OF_A_LABEL = 10  # such as "Language:"
_LETTERS_PER_NAME = 4  # of regions, and of names that are not listed
_LONGEST_MENU = 3_000


def without_language_menus(
    source: list[Block], target: list[Block]
) -> tuple[list[Block], list[Block]]:
    """Return two pages without the lines that link to other editions, which differ in each."""
    menus = {block for block in source + target if _is_language_menu(block)}
    if not menus:
        return source, target
    # A short sentence may look like a menu in one language only. Then its links are the same.
    of_sentences = {block.spans for block in source + target if block not in menus}
    menus = {block for block in menus if block.spans not in of_sentences}
    return _without(source, menus), _without(target, menus)


def _without(blocks: list[Block], menus: set[Block]) -> list[Block]:
    return [block for block in blocks if block not in menus] or blocks


def may_be_a_notice(block: Block) -> bool:
    """Say whether a paragraph could be an editor's notice. A model's remark has no link or tag."""
    return any(span.kind in ("link", "image", "tag") for span in block.spans)


def is_badges(block: Block) -> bool:
    """Say whether each line of a block is an image inside a link."""
    return all(line.startswith("[![") and line.rstrip().endswith(")") for line in block.lines)


def names_a_language(text: str) -> bool:
    """Say whether a text starts with a language's own name, as an entry of a menu does."""
    return bool(_names().match(text))


def _is_language_menu(block: Block) -> bool:
    if block.kind not in ("paragraph", "html") or len(block.text) > _LONGEST_MENU:
        return False
    if not any(span.kind == "link" for span in block.spans):
        return False
    rest, names = _names().subn("", block.prose or _TAG.sub("", block.text))
    letters = sum(map(str.isalpha, rest))
    return names > 0 and letters <= _LETTERS_OF_A_LABEL + _LETTERS_PER_NAME * (names - 1)


@cache
def _names() -> re.Pattern[str]:
    return re.compile(_NAMES)
