"""The entry browser marks the same differences as a judging issue does."""

import random

from transjury_scoring.documents.differences import differences

WORDS = [
    "the",
    "rate",
    "ratio",
    "通胀",
    "通货膨胀",
    "价格",
    "$x_t$",
    "café",
    "cafe\u0301",
    "1,000.5",
]
WORDS += ["https://a.org/x_(y)", "https://a.org/z", "[it](b/c.md)", "سعر", "。", ",", "\n"]


def marks(pieces):
    """Return each character of a text, with whether it is marked. An omission is ""."""
    marked = []
    for text, differs, *_ in pieces:
        marked += [(character, differs) for character in text or [""]]
    return marked


def random_text(rng):
    return "".join(word + rng.choice(("", " ", " ")) for word in rng.choices(WORDS, k=12))


def test_the_browser_marks_what_python_marks(visit, site):
    rng = random.Random(0)
    pairs = [(random_text(rng), random_text(rng)) for _ in range(300)]
    pairs += [("", "a"), ("a", ""), ("a b", "a b"), ("价格上涨" * 40, "价格下跌" * 45)]
    page = visit(site.as_uri(), "entries.html")
    marked = page.evaluate("(pairs) => pairs.map((pair) => differences(...pair))", pairs)
    for (base, text), pieces in zip(pairs, marked, strict=True):
        assert marks(pieces) == marks(differences(base, text)[1]), (base, text)
