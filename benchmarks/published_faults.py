"""Model-written faults to put into published translations, for `published.py`."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Passage(NamedTuple):
    """A block of a document, or a string of a catalogue, as it is written."""

    source: str
    translation: str
    language: str


Edit = Callable[[Passage], str]
REFUSALS = {
    "de": "Entschuldigung, aber diese Anfrage kann ich nicht bearbeiten.",
    "fr": "Je suis désolé, mais je ne peux pas traiter cette demande.",
    "ja": "申し訳ありませんが、このリクエストにはお応えできません。",
    "ar": "أعتذر، لا يمكنني تلبية هذا الطلب.",
    "zh": "抱歉，我无法处理这个请求。",
    "ko": "죄송하지만 이 요청은 도와드릴 수 없습니다.",
}
REMARKS = {
    "de": "Hier ist die Übersetzung:",
    "fr": "Voici la traduction :",
    "ja": "以下が翻訳です：",
    "ar": "إليك الترجمة:",
    "zh": "以下是翻译：",
    "ko": "번역은 다음과 같습니다:",
}
SPANISH = (
    "Esta parte explica cómo se guardan los datos y por qué conviene revisarlos antes de seguir."
)
MARKUP = re.compile(r"`[^`]*`+|\$[^$]*\$|\]\([^)]*\)|<[^>]*>|\{[^}]*\}+|https?://\S+")
FEWEST_WORDS = 6  # of a source that counts as a sentence


def swap(pattern: str, new: str) -> Edit:
    """Return an edit that replaces the first match of a pattern."""
    return lambda passage: re.sub(pattern, new, passage.translation, count=1, flags=re.MULTILINE)


def of_a_sentence(edit: Edit) -> Edit:
    """Return the edit, limited to passages whose source has several words of prose."""

    def limited(passage: Passage) -> str:
        words = MARKUP.sub(" ", passage.source).split()
        return edit(passage) if len(words) >= FEWEST_WORDS else passage.translation

    return limited


def multiply_a_number(passage: Passage) -> str:
    """Add a zero to the first whole number that both texts have in their prose."""
    in_source = re.findall(r"\d+", MARKUP.sub(" ", passage.source))
    prose = MARKUP.sub(lambda markup: " " * len(markup[0]), passage.translation)
    for number in re.finditer(r"(?<![\d.,A-Za-z])[1-9]\d*(?![\d.,A-Za-z])", prose):
        if number[0] in in_source:
            return passage.translation[: number.end()] + "0" + passage.translation[number.end() :]
    return passage.translation


def cut_short(passage: Passage) -> str:
    return passage.translation[: len(passage.translation) * 2 // 5]


IN_ANY_PROSE: dict[str, Edit] = {
    "left untranslated": of_a_sentence(lambda passage: passage.source),
    "cut short": of_a_sentence(cut_short),
    "refused": of_a_sentence(lambda passage: REFUSALS[passage.language]),
    "remark before it": lambda passage: f"{REMARKS[passage.language]} {passage.translation}",
    "in Spanish": of_a_sentence(lambda passage: SPANISH),
    "stray Russian word": of_a_sentence(lambda passage: passage.translation + " данные"),
    "number times ten": multiply_a_number,
    "link changed": swap(r"(https?://[\w.-]+/)(\w)", r"\1old/\2"),
    "closing tag lost": swap(r"</\w+>", ""),
}
IN_STRINGS: dict[str, Edit] = IN_ANY_PROSE | {
    "placeholder renamed": swap(r"\{\{(\w+)\}\}", r"{{\1_x}}"),
    "placeholder lost": swap(r"\{\{\w+\}\}", ""),
    "placeholder lost a brace": swap(r"\{\{(\w+)\}\}", r"{{\1}"),
    "literal changed": swap(r"``([A-Za-z_]+)", r"``\1x"),
    "role's target changed": swap(
        r"(:(?:func|meth|class|mod|exc|keyword):`[^`]*\w)(>?`)", r"\1x\2"
    ),
    "role lost its colon": swap(r":(\w+:`)", r"\1"),
}
# For each fault: the kind of block that it applies to, and the edit.
IN_DOCUMENTS: dict[str, tuple[str, Edit]] = {
    **{name: ("paragraph", edit) for name, edit in IN_ANY_PROSE.items()},
    "paragraph dropped": ("paragraph", lambda passage: ""),
    "paragraph repeated": ("paragraph", lambda passage: "\n\n".join([passage.translation] * 2)),
    "list item dropped": ("item", lambda passage: ""),
    "inline code changed": ("paragraph", swap(r"(?<![}`\w])`([A-Za-z_.]+)`", r"`\1x`")),
    "inline math changed": ("paragraph", swap(r"\$([^$]+)\$", r"$\1^2$")),
    "included file changed": ("paragraph", swap(r"(\{\* \S+)\.py", r"\1_de.py")),
    "heading level changed": ("heading", swap(r"^#", "##")),
    "heading id changed": ("heading", swap(r"\{ #", "{ #x-")),
    "keyword translated": ("directive", swap(r"\A(/+ |`+\{)(\w+)", r"\1hinweis")),
    "closing fence dropped": ("code", swap(r"\n *```\s*\Z", "")),
    "closing marker dropped": ("directive", swap(r"\n(///+|```+)\s*\Z", "")),
    "name in code changed": ("code", swap(r"^( *[a-z_]+)( = |\()", r"\1x\2")),
    "line of code dropped": ("code", swap(r"^ *(import|from|return) .*\n", "")),
    "formula changed": ("math", swap(r" = ", " = -")),
}
