from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.samples import LECTURES, compliance, kinds, report, scores
from transjury_scoring import documents
from transjury_scoring.checks.references import misalignments
from transjury_scoring.glossary import Matcher
from transjury_scoring.languages import language

PIECES = [
    *("\n", "\n\n", "\r", " ", "    ", "\t", "```", "````", "~~~", ":::", "$$", "$", "`", "---"),
    *("{note}", "{math}", "{code-cell}", " python", " julia", "{ref}`", ":label: a", "a: b"),
    *("# ", "* ", "1. ", "> ", "|", "|-|", "(a)=", "[a]", "(b)", "[^a]", ": ", "<b>", "% ", "\\"),
    *("**", "'", '"', '"""', "{", "}", "(", ")", "=", ",", "f", "\\text{", "\\begin{align}"),
    *("the price", "Sorry", "translation", "价格", "抱歉", "。", "12", "İ", "²", "\0", "\ufeff"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join)
codes = st.sampled_from(["en", "zh-cn", "fr", "fa", "ja", "xx"])


@settings(max_examples=200)
@given(texts, codes, codes)
def test_a_document_is_clean_against_itself_but_for_being_untranslated(text, target, origin):
    assert set(kinds(text, text, target, origin)) <= {"untranslated"}


@settings(max_examples=200)
@given(texts, texts, codes)
def test_any_two_texts_give_findings_that_point_into_them(source, text, target):
    result = report(source, text, target)
    for finding in result.findings:
        assert 1 <= finding.line <= 1 + text.count("\n") + text.count("\r")
        assert "\n" not in finding.message
    assert all(isinstance(one, str) for one in misalignments(source, text, "term", "en", target))
    share = compliance(Matcher([(source, text)], "en", target), source, text)
    assert share in (None, 0, 1)


@settings(max_examples=60)
@given(st.integers(0, 900), st.integers(0, 200), texts)
def test_alignment_uses_every_block_once(start, length, inserted):
    text = LECTURES["zh-cn"][:start] + inserted + LECTURES["zh-cn"][start + length :]
    ours, theirs = documents.parse(LECTURES["en"]), documents.parse(text)
    matches = documents.align(ours, theirs, language("en"), language("zh-cn"))
    assert sorted(id(b) for m in matches for b in m.source + m.target) == sorted(
        map(id, ours + theirs)
    )
    assert scores(LECTURES["en"], text).directive_balance is not None


def test_deep_nesting_and_long_runs_of_markup_end():
    nested = "".join(f"{'`' * n}{{note}}\n" for n in range(400, 2, -1))
    for text in (nested, "> " * 3000, "[" * 2000, "$$ a\n\n" * 2000, "```{a}\n" * 2000):
        assert set(kinds(text, text)) <= {"untranslated"}


def test_a_long_lost_passage_is_one_finding():
    source = [f"The price $p_{{{n}}}$ falls." for n in range(200)]
    target = [f"价格 $p_{{{n}}}$ 下跌。" for n in (*range(50), *range(120, 200))]
    assert kinds("\n\n".join(source), "\n\n".join(target)) == ["missing"]


def test_one_lost_paragraph_among_hundreds_is_found_where_it_is():
    source = [f"In round {n} the price{' rises again and' * (n % 4)} falls." for n in range(400)]
    target = [f"在第 {n} 轮，价格{'再次上涨并且' * (n % 4)}下跌。" for n in range(400)]
    del target[250]
    (finding,) = report("\n\n".join(source), "\n\n".join(target)).findings
    assert (finding.kind, finding.source_line) == ("missing", 501)
