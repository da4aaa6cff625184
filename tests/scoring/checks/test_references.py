import pytest

from tests.scoring.samples import LINES
from transjury_scoring.checks.references import misalignments


@pytest.mark.parametrize("target", ["zh-cn", "fr", "fa", "ja"])
def test_sound_references_are_aligned(target):
    for source, reference in zip(LINES["en"], LINES[target], strict=True):
        assert misalignments(source, reference, "sentence", "en", target) == []


@pytest.mark.parametrize(
    ("source", "reference", "entry_type", "problem"),
    [
        (
            "| Good | Units |\n|-|-|\n| $x_1$ | $2$ |\n| $x_2$ | $5$ |",
            "设 $x_1$ 为产量。",
            "paragraph",
            "$x_2$",
        ),
        (
            "| Good | Material per unit | Labour per unit |\n|-|-|-|\n| $x_1$ | 2 | 4 |",
            "工厂希望 $x_1$ 的产量尽可能高，同时满足各项约束。",
            "paragraph",
            "table",
        ),
        ("Both $a$ and $b$ rise.", "$a$ 和 $c$ 都上升。", "sentence", "$b$"),
        ("See {eq}`a`.", "见 {eq}`b`。", "sentence", "{eq}`a`"),
        ("See above.", "见 {eq}`b`。", "sentence", "{eq}`b`"),
        (LINES["en"][9], "收敛。", "sentence", "too short"),
        ("Bond", LINES["zh-cn"][9], "term", "too long"),
    ],
)
def test_misaligned_references_are_refused(source, reference, entry_type, problem):
    assert problem in misalignments(source, reference, entry_type, "en", "zh-cn")[0]


def test_an_acronym_may_be_spelled_out():
    assert misalignments("GDP", "Produit intérieur brut (PIB)", "term", "en", "fr") == []
