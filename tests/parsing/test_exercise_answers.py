import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury.parsing.exercise_answers import TypedTranslation, Why, parse_answers, parse_why
from transjury.records.errors import UserError

SOURCES = ["inflation", "price"]


@pytest.mark.parametrize(
    "body",
    [
        "[1] 通胀\nconfidence: 4\nnotes: \n\n[2] 价格\nconfidence: \nnotes: 常用",
        "Hi!\r\n1. 通胀\r\nconfidence: 4\r\n2. 价格\r\nNote: 常用\r\n\r\nSent from my phone",
        "１、通胀\nｃｏｎｆｉｄｅｎｃｅ：４\n２、价格\nnotes：常用",
        "【1】通胀\nConfidence：4/5\n【2】价格\nnotes: 常用\n/why 1 other",
        "```text\n[1] 通胀\nconf=4\n[2]\n价格\nnotes: 常用\n```",
        "[1] 通胀\nconfidence:\n4\nnotes:\n[2] 价格\nnotes: 常用\nconfidence:",
        "[1] 通胀\n**Confidence:** 4\n[2] 价格\nconfidence:\nnotes: 常用",
        "> inflation\n\n[1] 通胀\nconf: 4\n\n> price\n\n[2] 价格\nnotes: 常用",
        "Here:\n```\n[1] 通胀\nconf: 4\n```\n```\n[2] 价格\nnotes: 常用\n```",
        "[1] 通胀\nconf: 4\n[2] 价格\nnotes: 常用\n\n---------&nbsp;原始邮件&nbsp;---------\n[1]",
        "[1] 通胀\nconf: 4\n[2] 价格\nnotes: 常用\n\nbot 于2027年1月4日周一 09:00写道：\n[1]\n[2]",
        "> **[1]** term\n\n1) 通胀\nconf: 4\n2) 价格\nnotes: 常用",
    ],
)
def test_answers_as_people_type_them(body):
    assert parse_answers(body, SOURCES) == [
        TypedTranslation(1, "通胀", 4, ""),
        TypedTranslation(2, "价格", None, "常用"),
    ]


UNCLEAR = [
    "通胀 (4)",
    "通胀（4）",
    "通胀 | 4",
    "通胀，4",
    "通胀 4/5",
    "通胀\n\n4",
    "通胀\n置信度：4",
    "通胀\n**Confidence** 4",
    "通胀 | conf=4",
    "通胀confidence:  4",
    "通胀 | notes：常用",
    "通胀\n\n常用",
]


@pytest.mark.parametrize("text", UNCLEAR)
def test_what_could_be_a_confidence_or_a_remark_is_not_guessed_at(text):
    with pytest.raises(UserError, match=r"entry 1 could be .* or part of the translation"):
        parse_answers(f"[1] {text}", SOURCES)


@pytest.mark.parametrize("text", UNCLEAR)
def test_a_confidence_line_settles_where_the_translation_ends(text):
    assert parse_answers(f"[1] {text}\nconfidence: 2", SOURCES) == [
        TypedTranslation(1, text, 2, "")
    ]


def test_blank_answers_are_left_out():
    body = "[1] \nconfidence: \nnotes: \n\n[2] 价格\nconfidence: 3\nnotes: "
    assert parse_answers(body, SOURCES) == [TypedTranslation(2, "价格", 3, "")]


def test_words_after_the_confidence_are_a_note():
    assert parse_answers("[1] 通胀\nconfidence: 4\nThanks", SOURCES)[0] == (1, "通胀", 4, "Thanks")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Keynes wrote:\n\n> In the long run", "1923年，凯恩斯写道：\n\n> 从长期来看"),
        ("Note: with 95% confidence: see [2]", "注：置信度为 95%：见 [2]"),
        ("Note: it rose.", "Note : il a augmenté."),
        ("Set\n```\nconfidence = 3\n```", "设\n```\nconfidence = 3\n```"),
        ("It rose.\nNote: slowly.", "Il a augmenté.\nNote : lentement."),
        ("Notes: see above.", "注：见上文。"),
        ("an AR(1) process", "过程 AR(1)"),
        ("AR 1", "自回归 1"),
        ("ten thousand", "10,000"),
        ("one and a half", "1,5"),
        ("in 1923", "于 1923"),
    ],
)
@pytest.mark.parametrize("labels", ["", "\nconfidence: \nnotes: "])
def test_what_only_looks_like_a_label_is_part_of_the_translation(source, text, labels):
    assert parse_answers(f"[1] {text}{labels}", [source, "price"]) == [
        TypedTranslation(1, text, None, "")
    ]


def test_why_takes_a_reason_as_the_bot_words_it():
    assert parse_why("1 another technical term 都常用") == Why(1, "technical", "都常用")


def test_a_paragraph_keeps_its_lines_lists_and_numbers():
    text = "步骤：\n\n1. 甲\n2. 乙\n\n```python\nx = 1\n```\n见 (3)"
    [answer] = parse_answers(
        f"[1] {text}", ["Steps:\n\n1. a\n2. b\n\n```python\nx = 1\n```\nSee (3)"]
    )
    assert (answer.text, answer.confidence) == (text, None)


@pytest.mark.parametrize(
    ("body", "sources", "reason"),
    [
        ("[3] 甲", SOURCES, "no entry 3"),
        ("[1] 甲\n[1] 乙", SOURCES, "twice"),
        ("[1] 和为 1", ["sums to one"], "could be your confidence"),
        ("[1] 甲 [2] 乙", SOURCES, "line of its own"),
        ("1. 甲 2. 乙", SOURCES, "line of its own"),
        ("[1] 甲\n2. 乙", SOURCES, "line of its own"),
        ("[1] 甲\nconfidence: 9", SOURCES, "1 to 5"),
        ("1. 1. 甲\n2. 乙", ["1. a\n2. b", "c"], "square brackets"),
    ],
)
def test_an_ambiguous_reply_is_refused(body, sources, reason):
    with pytest.raises(UserError, match=reason):
        parse_answers(body, sources)


@pytest.mark.parametrize(
    "words", ["2 context 见上文", "[2] Context: 见上文", "２．context，见上文"]
)
def test_why(words):
    assert parse_why(words) == Why(2, "context", "见上文")


@given(st.text("甲乙，。$x \n`*", max_size=40), st.integers(1, 5))
def test_a_filled_template_reads_back(middle, confidence):
    text = f"始{middle}终"
    body = f"[1] \nconfidence: \nnotes: \n\n[2] {text}\nconfidence: {confidence}\nnotes: "
    sources = ["inflation", "A price:\n\n```\np\n```"]
    assert parse_answers(body, sources) == [TypedTranslation(2, text, confidence, "")]
