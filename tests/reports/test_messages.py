"""Every plain sentence of a run's report, the verdict and the refusals, against a saved copy."""

from dataclasses import replace
from types import SimpleNamespace

from transjury.analysis.contest import Candidate
from transjury.analysis.verdict import Verdict
from transjury.records.config import Voting
from transjury.records.entry_filter import EntryFilter
from transjury.reports import phrase
from transjury_providers import Price

A, B, C, D, E = [
    Candidate(name, False, cost) for name, cost in zip("ABCDE", (2, 0.4, None, 1, 1), strict=True)
]


def test_the_sentences_of_a_run(said):
    size = {"systems": 2, "entries": 1_200}
    results = SimpleNamespace(answered=1_100, asked=1_200)
    ids = [f"term-{number}" for number in (1, 1, 2, 3, 4, 5, 6)]
    sentences = [
        phrase("run.forecast", estimate=SimpleNamespace(calls=9, cost=0.5), repeats=3, **size),
        phrase("run.forecast", estimate=SimpleNamespace(calls=1, cost=None), repeats=1, **size),
        phrase("run.batch_working", calls=2),
        phrase("run.out_of_time", calls=2),
        phrase("run.waiting_for_room", calls=1),
        phrase("run.finished", results=results, spent=0.14, is_guess=False),
        phrase("run.finished", results=results, spent=0.14, is_guess=True),
        phrase("run.run_again"),
        phrase("run.cut_off", answers=2),
        phrase("run.unpriced", model="m", rate=Price(10, 50)),
        phrase("run.failed_calls", model="m", entries=ids, reason="HTTP 400:\nno."),
        phrase("run.other_failures", calls=3),
        phrase("run.cost_caption", covers="all 40 terms"),
        phrase("run.closest_pairs", count=10),
        phrase("run.now_broken", faults=("page", "link", "page")),
        phrase("run.misses_a_term"),
        phrase("run.flattered"),
    ]
    sentences += [
        phrase("run.dry_run"),
        phrase("run.would_be_refused", reason="The cap is reached."),
        phrase("run.go_on_in_terminal"),
        phrase("run.glossary_not_fetched", reason="HTTP 404."),
        phrase("run.glossary_not_cached", prompt="mine"),
        phrase("run.no_batch_api", model="m"),
        phrase("run.batch_may_miss_cache", model="m"),
        phrase("run.batches_collected", cost=0.25),
        phrase("run.not_in_batch"),
        phrase("run.batch_not_found", batch="b_1", file="results/batches/1.jsonl"),
        phrase("run.judge_failed", calls=1),
        phrase("run.judge_stopped", scored=1_200, texts=2_000),
    ]
    said("run", "\n".join(sentences) + "\n")


def test_the_sentences_of_a_verdict(said):
    settled = {"choice": A, "than": B, "has_production": True, "chance": 0.91}
    still_open = Verdict(votes=40, voters=3, votes_needed=1_500, minutes_needed=300)
    sentences = [
        phrase("verdict.too_few_systems"),
        phrase("verdict.no_entries"),
        phrase("verdict.nothing_differs"),
        phrase("verdict.only_one_works", winner=A, is_production=True),
        phrase("verdict.only_challenger_works", winner=A),
        phrase("verdict.settled", ending="better", **settled | {"chance": 0.995}),
        phrase("verdict.settled", ending="cheaper", **settled),
        phrase("verdict.settled", ending="keep", **settled | {"than": None}),
        phrase("verdict.settled", ending="as_good", **settled | {"has_production": False}),
        phrase("verdict.price", choice=A, rival=B, covers="all 40 terms"),
        phrase("verdict.price", choice=A, rival=C, covers="all 40 terms"),
        phrase("verdict.price", choice=C, rival=A, covers="all 40 terms"),
        phrase("verdict.cheapest", cheapest=B),
        phrase("verdict.rests_on", votes=20, voters=1),
        phrase("verdict.open", votes=0, leader=None, chance=None),
        phrase("verdict.open", votes=0, leader=None, chance=None, careless_votes=28),
        phrase("verdict.open", votes=9, leader=None, chance=None),
        phrase("verdict.open", votes=9, leader="A", chance=0.7),
        phrase("verdict.outlook", verdict=still_open),
        phrase("verdict.outlook", verdict=replace(still_open, votes=0), shortage="for_a_team"),
        phrase("verdict.outlook", verdict=still_open, shortage="for_a_link"),
        phrase("verdict.outlook", verdict=still_open, shortage="for_one_voter"),
        phrase(
            "verdict.scope", entries=EntryFilter(types=("term", "document"), domains=("economics",))
        ),
        phrase(
            "verdict.remarks",
            production_not_run="old:default",
            careless_votes=300,
            failed=[E],
            unlinked=[A, B, C, D, E],
            mostly_failed=[D],
            floors_ahead=[B],
            incomplete_ahead=[C, D],
            incomplete=[C, D, E],
        ),
    ]
    said("verdict", "\n".join(sentences) + "\n")


def test_the_sentences_of_a_refusal(said):
    sentences = [
        phrase("refusals.not_a_voter", voters="collaborators"),
        phrase("refusals.access_not_confirmed"),
        phrase("refusals.needs_write_access"),
        phrase("refusals.too_many_posts"),
        phrase("refusals.too_many_commands", most=5),
        phrase("refusals.report_on_a_pair"),
        phrase("refusals.compare_unmerged"),
        phrase("refusals.nothing_to_cancel"),
        phrase("refusals.vote_on_another_issue", issue=7),
        phrase("refusals.no_open_pair"),
        phrase("refusals.suggestion_length", most=4_000),
        phrase("refusals.suggestion_without_entry"),
        phrase("refusals.no_entry_left"),
        phrase("refusals.not_your_exercise"),
        phrase("refusals.entry_not_translated", number=2),
        phrase("refusals.which_entry"),
        phrase("refusals.entry_already_proposed", issue=7, type="term"),
        phrase("refusals.entry_already_stored", entry="term-001", type="term"),
    ]
    for rules in ({"voters": ["ana"]}, {"voters": "collaborators"}, {"min_account_days": 0}, {}):
        sentences.append(phrase("refusals.who_may_vote", voting=Voting(**rules)))
    said("refusals", "\n".join(sentences) + "\n")
