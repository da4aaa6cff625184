from tests.scoring.samples import LECTURES
from transjury_scoring import documents
from transjury_scoring.languages import language


def test_features_and_prose():
    assert documents.features(LECTURES["en"]) == ("math", "code", "directives", "roles")
    assert documents.features("It costs $5 or $6.") == ()
    text = "# A *title*\n\nSee [this](http://a.org), $x$ and {doc}`that <b>`.\n\n```\ncode\n```"
    assert documents.prose(text) == "A title\nSee this, and that."


def test_a_new_heading_is_paired_with_nothing():
    source = "## Overview\n\n## Numerical experiments and their limits\n\n## Exercises"
    ours, theirs = documents.parse(source), documents.parse("## 概述\n\n## 练习")
    matches = documents.align(ours, theirs, language("en"), language("zh-cn"))
    assert [[block.text for block in match.target] for match in matches] == [["概述"], [], ["练习"]]
