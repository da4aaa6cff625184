import pytest

from transjury_scoring.metrics.chrf import _sacrebleu_metric, chrf
from transjury_scoring.metrics.exact import is_exact
from transjury_scoring.metrics.overlap import similarity


def test_closeness():
    assert chrf("通胀", "通胀") == 100
    assert chrf("", "通胀") == 0
    assert chrf("abc", "xyz", "abd") == pytest.approx(100 * (2 / 3 + 1 / 2) / 3)
    metric = _sacrebleu_metric(("one reference",))
    signature = f"chrF{metric.beta}|{metric.get_signature()}"
    assert signature.startswith("chrF2|nrefs:1|case:mixed|eff:yes|nc:6|nw:0")
    assert similarity("通货膨胀", "通胀") == pytest.approx(2 / 3)
    assert is_exact("ＡＲ(1) 过程。", ["AR（1）过程"])
    assert not is_exact("通胀", ["通货膨胀"])
