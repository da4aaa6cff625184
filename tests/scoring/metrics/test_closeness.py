import random

import pytest
from sacrebleu.metrics.chrf import CHRF

from transjury_scoring.metrics.chrf import chrf
from transjury_scoring.metrics.exact import is_exact
from transjury_scoring.metrics.overlap import similarity


def test_closeness():
    assert chrf("通胀", "通胀") == 100
    assert chrf("", "通胀") == 0
    assert chrf("abc", "xyz", "abd") == pytest.approx(100 * (2 / 3 + 1 / 2) / 3)
    assert similarity("通货膨胀", "通胀") == pytest.approx(2 / 3)
    assert is_exact("ＡＲ(1) 过程。", ["AR（1）过程"])
    assert not is_exact("通胀", ["通货膨胀"])


def test_chrf_is_exactly_that_of_sacrebleu():
    rng = random.Random(0)

    def text():
        return "".join(rng.choices("aaAb通胀。𠀀 \n\u3000", k=rng.choice((0, 1, 3, 7, 40, 200))))

    metric = CHRF()
    for _ in range(500):
        references = [text() for _ in range(rng.randint(1, 3))]
        translation = rng.choice((text(), references[0], references[0][2:] + text()))
        expected = metric.sentence_score(translation, references).score
        assert chrf(translation, *references) == expected
    signature = f"chrF{metric.beta}|{metric.get_signature()}"
    assert signature.startswith("chrF2|nrefs:")
    assert "|case:mixed|eff:yes|nc:6|nw:0" in signature
