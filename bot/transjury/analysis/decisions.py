"""A verdict is stored when it settles, so that later votes cannot change it unnoticed."""

from dataclasses import replace
from datetime import datetime

from transjury.analysis.corpus import Corpus
from transjury.analysis.question import current_question, decision_name, stored_decision
from transjury.analysis.verdict import Verdict
from transjury.records.questions import StoredDecision
from transjury.reports import phrase

# What a decision keeps of its verdict, besides the system and the sentence.
_KEPT = ("ending", "production", "chance", "cost", "rival", "rival_cost", "votes", "voters")


def new_decision(corpus: Corpus, verdict: Verdict, now: datetime) -> StoredDecision | None:
    """Return the decision to store, if the current question has settled and has none yet.

    A system that wins with no vote, because the others failed, may lose after the next run.
    """
    question = current_question(corpus)
    if verdict.ship is None or not verdict.votes or stored_decision(corpus, question):
        return None
    ids = {name: system for system, name in corpus.names.items()}
    return StoredDecision(
        question=decision_name(corpus, question),
        at=now,
        ship=verdict.ship,
        ship_id=ids.get(verdict.ship, ""),
        sentence=verdict.sentence,
        headline=verdict.headline,
        systems=verdict.systems,
        people=tuple(sorted({vote.voter.key for vote in corpus.judgments})),
        **{field: getattr(verdict, field) for field in _KEPT},
    )


def keep_decision(corpus: Corpus, decision: StoredDecision, verdict_now: Verdict) -> Verdict:
    """Return the verdict as it was decided. It says so if later votes no longer bear it out."""
    other = verdict_now.ship if is_overturned(corpus, decision, verdict_now) else None
    is_in_doubt = verdict_now.ship is None and verdict_now.votes > decision.votes
    is_in_production = verdict_now.production == _shipped(corpus, decision)
    sentence = phrase(
        "compare.decided",
        decision=decision,
        has_switched=is_in_production and decision.ship != decision.production,
        other=other,
        is_in_doubt=is_in_doubt,
    )
    return replace(
        verdict_now,
        sentence=sentence,
        headline=decision.headline,
        ship=_shipped(corpus, decision),
        progress=1.0,
        votes_needed=None,
        minutes_needed=None,
        needs_entries=False,
        **{field: getattr(decision, field) for field in _KEPT},
    )


def is_overturned(corpus: Corpus, decision: StoredDecision, verdict_now: Verdict) -> bool:
    """Say whether today's votes would settle the question on another system."""
    return verdict_now.ship not in (None, _shipped(corpus, decision))


def _shipped(corpus: Corpus, decision: StoredDecision) -> str:
    """Return the system's name today. It gains `@version` when a later version is run."""
    return corpus.names.get(decision.ship_id, decision.ship)
