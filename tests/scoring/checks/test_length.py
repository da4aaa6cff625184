from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.references import misalignments
from transjury_scoring.languages import language


def lengths(source, translation, target="en"):
    return Lengths(source, translation, language("en"), language(target))


def test_the_limit_is_the_factor_and_the_slack_in_either_direction():
    leeway = Leeway(2, slack=3)
    assert lengths("a" * 10, "b" * 23).are_alike(leeway)
    assert lengths("a" * 23, "b" * 10).are_alike(leeway)
    assert lengths("a" * 10, "b" * 24).is_too_long(leeway)
    assert lengths("a" * 24, "b" * 10).is_too_short(leeway)


def test_a_chinese_character_counts_for_several_letters():
    assert lengths("a" * 29, "价" * 10, "zh-cn").are_alike(Leeway(1.01, slack=0))


def test_an_acronym_may_be_spelled_out_unless_the_caller_forbids_it():
    spelled_out = lengths("GDP", "gross domestic product")
    assert spelled_out.are_alike(Leeway(1.5))
    assert spelled_out.is_too_long(Leeway(1.5, spells_out_acronyms=False))


def test_a_new_type_of_entry_gets_the_limit_of_a_paragraph():
    assert "too short" in misalignments("word " * 50, "词", "document", "en", "zh-cn")[0]
