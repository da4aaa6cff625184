"""Two benchmarks for the first page: a settled comparison on documents, and an open question."""

from tests.analysis.test_items import CHINESE, OTHER_TAXES, SOURCE, text
from tests.builders import NOW, add_system, entry, judgment, output
from transjury.analysis.corpus import Corpus
from transjury.analysis.decisions import new_decision
from transjury.analysis.items import find_item, passages_of
from transjury.analysis.standings import standings
from transjury.records.judgments import Side
from transjury.records.questions import Comparison
from transjury.records.runs import Run

PRODUCTION = "DeepL Pro v. 2"
CHALLENGER = "a-vendors-latest-model-preview-2027-01-01:the-prompt-with-matching-terms"
OUTSIDER = "chatty:default"
TERMS = [entry(f"term-{n}", f"price {n}", f"价格{n}") for n in range(30)]


def settled_on_documents(store):
    """24 votes on documents, 30 on terms, and 3 that rate nothing. 21 people cast them."""
    store.config_path.write_text(f"domains: [economics]\nproduction: {PRODUCTION}\n")
    documents = []
    for n in range(24):
        documents.append(entry(f"document-{n}", text(f"# {n}", SOURCE[3]), "", path=f"{n}.md"))
    store.add_seeded("test", documents + TERMS)

    def add(name, taxes, term, cost):
        texts = [(each, text(f"# {n}", taxes)) for n, each in enumerate(documents)]
        texts += [(each, f"{term}{n}") for n, each in enumerate(TERMS)]
        return add_system(store, name, texts, cost=cost)

    old = add(PRODUCTION, OTHER_TAXES, "价钱", 0.01)
    new = add(CHALLENGER, CHINESE[3], "价格", 0.02)
    chatty = add_system(store, OUTSIDER, [(each, "I cannot") for each in TERMS], status="refused")
    repeats = [output(chatty, each, "I cannot", status="refused", repeat=1) for each in TERMS[:5]]
    store.outputs.add(f"{chatty.id}/repeats", repeats)
    asked = Comparison(id="c", words="", systems=(old.id, new.id), types=("document",), at=NOW)
    store.comparisons.add(asked.id, [asked])

    corpus = Corpus(store)
    votes = []
    for n, document in enumerate(documents):
        passage = passages_of(corpus, document)[-1]
        votes.append(judgment(passage, *_sides(corpus, passage, new, old), voter=n % 21 + 1))
    for n, term in enumerate(TERMS):
        votes.append(judgment(term, f"价格{n}", f"价钱{n}", voter=n % 10 + 1))
    votes += _votes_that_rate_nothing()
    store.judgments.add("votes", votes)


def switched(store):
    """The same, after the answer was stored and the challenger became production."""
    settled_on_documents(store)
    corpus = Corpus(store)
    decision = new_decision(corpus, standings(corpus).verdict, NOW)
    store.decisions.add(decision.question, [decision])
    store.config_path.write_text(f"domains: [economics]\nproduction: {CHALLENGER}\n")


def open_among_many(store):
    """Four systems, and one person's few votes, as an import from qebench leaves them."""
    store.add_seeded("test", TERMS)
    for name, word in zip("abcd", ("价格", "价钱", "物价", "售价"), strict=True):
        texts = [(each, f"{word}{n}") for n, each in enumerate(TERMS)]
        made = add_system(store, f"{name}:p", texts, cost=0.01)
        run = Run(id=name, words=f"qebench {name}-1787098739", systems=(made.id,), started=NOW)
        store.runs.add(run.id, [run])
    votes = [judgment(TERMS[n], f"价格{n}", f"价钱{n}", "ab"[n % 2]) for n in range(4)]
    store.judgments.add("votes", votes + _votes_that_rate_nothing())


def _sides(corpus, passage, *systems):
    item = find_item(corpus, passage.id)
    return [item.texts[system.id] for system in systems]


def _votes_that_rate_nothing():
    reference = Side(text="参考", is_reference=True)
    return [
        judgment(TERMS[0], "价格0", "价格0", "tie", via="consensus"),
        judgment(TERMS[1], "价钱1", "参考").model_copy(update={"b": reference}),
        judgment(entry("term-deleted", "gone", "没了"), "甲", "乙"),
    ]
