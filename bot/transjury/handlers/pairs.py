"""Choosing blind pairs and opening their judging issues."""

import re
from contextlib import suppress

from transjury.github import ForbiddenError, RateLimitError
from transjury.handlers.turn import Ask, Turn
from transjury.handlers.votes import TITLE_START, wanting_first_vote
from transjury.parsing.markers import Marker
from transjury.parsing.votes import BALLOT
from transjury.parsing.words import as_count, choose, choose_type, parse_words
from transjury.records.base import digest
from transjury.records.entries import Entry, EntryType
from transjury.records.issues import PAIR_LABEL
from transjury.records.judgments import Pair
from transjury.reports import MAX_POST_LENGTH, message

MOST_AT_ONCE = 20
MOST_EXTRA_OPEN = 100
_TITLE_LENGTH = 48
_CONTEXTS_SHOWN = 2


def keep_open(turn: Turn) -> None:
    def missing() -> int:
        return turn.corpus.config.voting.open_pairs - len(wanting_first_vote(turn))

    # If nothing has changed, a quota that could not be filled before cannot be filled now.
    could_pair = turn.facts_changed or len(wanting_first_vote(turn)) != turn.memo.pairs_in_quota
    if could_pair and missing() > 0 and turn.corpus.systems:
        turn.publish("Open pairs", lambda: _add_pairs(turn, missing()))
    turn.memo.pairs_in_quota = len(wanting_first_vote(turn))
    announce(turn)


def open_more(turn: Turn, ask: Ask) -> str:
    turn.people.require_voter(ask.author)
    words = parse_words(ask.words, ("n", "type", "domain"))
    config = turn.corpus.config
    count = as_count("n", words.get("n", "5"), MOST_AT_ONCE)
    entry_type = choose_type(words["type"]) if "type" in words else None
    domain = choose(words["domain"], config.domains, "domain") if "domain" in words else None

    def asked() -> list[Pair]:
        return [pair for pair in turn.corpus.open_pairs if pair.asked_by == ask.comment.id]

    def add() -> None:
        if not asked():  # a push that seemed to fail may have gone through
            _add_pairs(turn, min(count, room), ask.comment.id, entry_type, domain)

    room = config.voting.open_pairs + MOST_EXTRA_OPEN - len(turn.corpus.open_pairs)
    if room > 0 and not asked():
        turn.people.require_posts(ask.author, count)
        turn.publish("Open pairs on request", add)
    announce(turn)
    return message("pairs_opened", pairs=asked(), wanted=count, full=room < count)


def announce(turn: Turn) -> None:
    """Open the issue of every committed pair that lacks one, then record its number."""
    announced: list[Pair] = []
    try:
        for pair in turn.corpus.open_pairs:
            if pair.issue is None:
                with turn.item(f"Pair {pair.id}"):
                    announced.append(pair.model_copy(update={"issue": _open_issue(turn, pair)}))
    except RateLimitError:
        _record_issues(turn, announced)  # so that the next pass goes on from here
        raise
    _record_issues(turn, announced)


def _record_issues(turn: Turn, announced: list[Pair]) -> None:
    def write() -> None:
        for pair in announced:
            turn.store.pairs.replace(pair.id, [pair])

    if announced:
        turn.publish("Record the issues of new pairs", write)


def _add_pairs(
    turn: Turn,
    count: int,
    asked_by: int | None = None,
    entry_type: EntryType | None = None,
    domain: str | None = None,
) -> None:
    from transjury.voting.pair_choice import choose_pairs

    voting, rng, now = turn.corpus.config.voting, turn.world.rng, turn.world.now()
    for proposal in choose_pairs(
        turn.corpus, count, rng, entry_type=entry_type, domain=domain, cards=turn.scorecards
    ):
        entry = proposal.entry
        second_voter = rng.random() < voting.second_voter_share
        pair = Pair(
            id=digest(entry.id, entry.source, *sorted((proposal.a, proposal.b)), now.isoformat()),
            entry=entry.id,
            source=entry.source,
            a=proposal.a,
            b=proposal.b,
            votes_wanted=max(voting.votes_per_pair, 2 if second_voter else 1),
            created=now,
            asked_by=asked_by,
        )
        if len(_body(turn, pair, entry)) <= MAX_POST_LENGTH:
            turn.store.pairs.add(pair.id, [pair])
            turn.made_now(pair.id)


def _open_issue(turn: Turn, pair: Pair) -> int:
    body = _body(turn, pair, turn.corpus.entries.get(pair.entry))
    marker = Marker("pair", pair.id)
    issue = turn.find_or_open(marker, pair.created, _title(pair.source), body, PAIR_LABEL)
    # GitHub may give the bot's own reactions without a user.
    present = {each.emoji for each in issue.reactions if each.ours or each.author is None}
    with suppress(ForbiddenError):  # the issue is locked
        for emoji in BALLOT:
            if issue.open and emoji not in present:
                turn.write().react(issue.number, emoji)
    return issue.number


def _body(turn: Turn, pair: Pair, entry: Entry | None) -> str:
    def render(a: object, b: object, *, marked: bool) -> str:
        contexts = entry.contexts[:_CONTEXTS_SHOWN] if entry else ()
        values = {"entry": entry, "contexts": contexts, "voters": turn.people.voters}
        return message("pair", pair=pair, a=a, b=b, marked=marked, url=turn.tracker.url, **values)

    from transjury_scoring.documents.differences import differences  # loaded only for a new pair

    body = render(*differences(pair.a, pair.b), marked=True)
    return body if len(body) <= MAX_POST_LENGTH else render(pair.a, pair.b, marked=False)


def _title(source: str) -> str:
    """Only words: a title cannot be escaped."""
    prose = re.sub(r"\{[\w:-]+\}`[^`]*`|\{[\w:-]+\}|\$[^$]*\$", " ", source)
    words = " ".join(re.findall(r"[^\W_]+(?:['’-][^\W\d_]+)*", prose))
    if len(words) > _TITLE_LENGTH:
        words = words[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
    return f"{TITLE_START} {words}".strip()
