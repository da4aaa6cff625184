"""In a large benchmark, votes alone do not make the bot review the glossary again."""

import pytest

from tests.builders import entry
from tests.handlers.harness import ANA, OWNER
from transjury.glossary import review as review_module
from transjury.handlers import posted_review


@pytest.fixture
def reviews(monkeypatch):
    """The reviews that are made."""
    monkeypatch.setattr(posted_review, "MOST_ENTRIES_REVIEWED_ALWAYS", 0)
    made = []
    review = review_module.review

    def counted_review(corpus):
        made.append(review(corpus))
        return made[-1]

    monkeypatch.setattr(review_module, "review", counted_review)
    return made


def test_the_review_is_renewed_by_new_data_and_by_time_but_not_by_votes(bench, reviews):
    bench.sync()
    bench.configure(voting={"open_pairs": 0})
    bench.sync()
    reviews.clear()
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()
    assert bench.votes() and not reviews

    bench.push(lambda: bench.store.add_seeded("more", [entry("term-9", "tariff", "关税")]))
    bench.sync()
    assert len(reviews) == 1
    assert "关税" in bench.issues("review")[0].body

    bench.wait(days=2)
    bench.push(lambda: (bench.store.root / "README.md").write_text("Welcome"))
    bench.sync()
    assert len(reviews) == 2


def test_a_new_pair_takes_its_term_out_of_the_review_at_once(quiet, reviews):
    quiet.sync()
    assert all(f"参考指数{number}" in quiet.issues("review")[0].body for number in range(3))
    quiet.ask("/pairs n=1", by=OWNER)
    [pair] = quiet.store.pairs
    assert quiet.store.entries()[pair.entry].reference not in quiet.issues("review")[0].body
