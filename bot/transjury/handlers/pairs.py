"""Committing new pairs, opening their judging issues, and answering `/pairs`."""

import re
from contextlib import suppress

from transjury.analysis.items import find_entry
from transjury.github import ForbiddenError, RateLimitError
from transjury.handlers.board import keep_board
from transjury.handlers.judging_issues import TITLE_START, pairs_in_quota
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.filters import parse_entry_filter
from transjury.parsing.markers import Marker
from transjury.parsing.votes import VOTE_REACTIONS
from transjury.parsing.words import as_count, parse_words
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury.records.issues import PAIR_LABEL, Issue
from transjury.records.judgments import Pair
from transjury.reports import MAX_POST_LENGTH, message
from transjury.voting.pairs import draw_votes_wanted, make_pair
from transjury_scoring.documents import prose

MOST_AT_ONCE = 20
MOST_EXTRA_OPEN = 100
_BEFORE_THE_BOARD = 10  # so the board never waits long, and has pairs to list
_WRITES_FOR_A_PAIR = 1 + len(VOTE_REACTIONS)
_TITLE_LENGTH = 48
_CONTEXTS_SHOWN = 2
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W\d_]+)*")


def keep_open(sync_pass: SyncPass) -> None:
    """Commit as many pairs as `voting.open_pairs` asks for, and open the first few."""

    def missing() -> int:
        return sync_pass.corpus.config.voting.open_pairs - len(pairs_in_quota(sync_pass))

    # If nothing has changed, a quota that could not be filled before cannot be filled now.
    quota_changed = len(pairs_in_quota(sync_pass)) != sync_pass.memo.pairs_in_quota
    if (sync_pass.facts_changed or quota_changed) and missing() > 0 and sync_pass.corpus.systems:
        sync_pass.publish("Open pairs", lambda: _add_pairs(sync_pass, missing()))
    sync_pass.memo.pairs_in_quota = len(pairs_in_quota(sync_pass))
    _open_issues(sync_pass, _unopened(sync_pass)[:_BEFORE_THE_BOARD])


def open_the_rest(sync_pass: SyncPass) -> None:
    """Open the other committed pairs, as far as the hour's writes allow."""
    head = sync_pass.head
    _open_issues(sync_pass, _unopened(sync_pass))
    if sync_pass.head != head:
        keep_board(sync_pass)


def require_all_open(sync_pass: SyncPass) -> None:
    """End the pass as postponed if a pair has to wait for writes."""
    if _unopened(sync_pass) and _pairs_that_fit(sync_pass) == 0:
        raise RateLimitError("More pairs wait, but the hour's last writes are kept for replies.")


def open_more(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Answer `/pairs`: open more pairs than the quota, and list them."""
    sync_pass.permissions.require_voter(command.author)
    config = sync_pass.corpus.config
    words = parse_words(command.words, ("n", "type", "domain"))
    count = as_count("n", words.get("n", "5"), MOST_AT_ONCE)
    entry_filter = parse_entry_filter(words, config.domains)
    room = config.voting.open_pairs + MOST_EXTRA_OPEN - len(sync_pass.corpus.open_pairs)
    is_busy = _pairs_that_fit(sync_pass) < min(count, room)
    room = min(room, _pairs_that_fit(sync_pass))

    def add() -> None:
        if not _asked_for(sync_pass, command):  # a push that seemed to fail may have gone through
            _add_pairs(sync_pass, min(count, room), command.comment.id, entry_filter)

    if room > 0 and not _asked_for(sync_pass, command):
        sync_pass.permissions.require_posts(command.author, count)
        sync_pass.publish("Open pairs on request", add)
    unopened = [pair for pair in _asked_for(sync_pass, command) if pair.issue is None]
    _open_issues(sync_pass, unopened)
    return message(
        "pairs_opened",
        pairs=_asked_for(sync_pass, command),
        wanted=count,
        full=room < count,
        busy=is_busy,
        page=sync_pass.voting_page,
    )


def _unopened(sync_pass: SyncPass) -> list[Pair]:
    return [pair for pair in sync_pass.corpus.open_pairs if pair.issue is None]


def _pairs_that_fit(sync_pass: SyncPass) -> int:
    return sync_pass.write_limits.spare_writes() // _WRITES_FOR_A_PAIR


def _asked_for(sync_pass: SyncPass, command: PostedCommand) -> list[Pair]:
    return [pair for pair in sync_pass.corpus.open_pairs if pair.asked_by == command.comment.id]


def _add_pairs(
    sync_pass: SyncPass,
    count: int,
    asked_by: int | None = None,
    entry_filter: EntryFilter = ALL_ENTRIES,
) -> None:
    """Choose pairs and write them to the store. `asked_by` is the id of a `/pairs` comment."""
    from transjury.voting.pair_choice import choose_pairs

    corpus = sync_pass.corpus
    rng = sync_pass.services.rng
    now = sync_pass.services.now()
    chosen = choose_pairs(corpus, count, rng, entry_filter=entry_filter, cards=sync_pass.scorecards)
    for entry, a, b in chosen:
        votes_wanted = draw_votes_wanted(corpus.config.voting, rng)
        pair = make_pair(entry, a, b, now, votes_wanted=votes_wanted, asked_by=asked_by)
        if len(_body(sync_pass, pair, entry)) <= MAX_POST_LENGTH:
            sync_pass.store.pairs.add(pair.id, [pair])
            sync_pass.issues.made_now(pair.id)


def _open_issues(sync_pass: SyncPass, pairs: list[Pair]) -> None:
    """Open the issues of these pairs while writes can be spared, then commit their numbers."""
    opened = []
    try:
        for pair in pairs:
            if _pairs_that_fit(sync_pass) == 0:
                break
            with sync_pass.isolate(f"Pair {pair.id}"):
                number = _open_issue(sync_pass, pair)
                opened.append(pair.model_copy(update={"issue": number}))
    except RateLimitError:
        _commit_numbers(sync_pass, opened)  # so that the next pass goes on from here
        raise
    _commit_numbers(sync_pass, opened)


def _commit_numbers(sync_pass: SyncPass, pairs: list[Pair]) -> None:
    def write() -> None:
        for pair in pairs:
            sync_pass.store.pairs.replace(pair.id, [pair])

    if pairs:
        sync_pass.publish("Record the issues of new pairs", write)


def _open_issue(sync_pass: SyncPass, pair: Pair) -> int:
    """Open a pair's issue, or finish one that an earlier pass opened. Return its number."""
    body = _body(sync_pass, pair, find_entry(sync_pass.corpus, pair.entry))
    marker = Marker("pair", pair.id)
    issue = sync_pass.issues.find_or_open(
        marker, pair.created, _title(pair.source), body, PAIR_LABEL
    )
    if issue.open:
        with suppress(ForbiddenError):  # the issue is locked
            _add_reactions(sync_pass, issue)
    return issue.number


def _add_reactions(sync_pass: SyncPass, issue: Issue) -> None:
    """Add each missing vote reaction, so that a voter needs only one click."""
    # GitHub may give the bot's own reactions without a user.
    present = {each.emoji for each in issue.reactions if each.ours or each.author is None}
    for emoji in VOTE_REACTIONS:
        if emoji not in present:
            sync_pass.writer().react(issue.number, emoji)


def _body(sync_pass: SyncPass, pair: Pair, entry: Entry | None) -> str:
    """Return the issue's body, with the differences marked if there is room for that."""
    from transjury_scoring.documents.differences import differences  # loaded only for a new pair

    values = {
        "pair": pair,
        "entry": entry,
        "contexts": entry.contexts[:_CONTEXTS_SHOWN] if entry else (),
        "voters": sync_pass.permissions.voters.description,
        "url": sync_pass.tracker.url,
        "page": sync_pass.voting_page,
    }
    old_source = entry.old_source if entry else ""
    sources: tuple[object, object] = ("", pair.source)
    if old_source:
        sources = differences(old_source, pair.source)
    marked_a, marked_b = differences(pair.a, pair.b)
    body = message("pair", sources=sources, a=marked_a, b=marked_b, marked=True, **values)
    if len(body) <= MAX_POST_LENGTH:
        return body
    sources = (old_source, pair.source)
    return message("pair", sources=sources, a=pair.a, b=pair.b, marked=False, **values)


def _title(source: str) -> str:
    """Return a title from the source's first words. A title cannot be escaped, so markup goes."""
    words = " ".join(_WORD.findall(prose(source)))
    if len(words) > _TITLE_LENGTH:
        words = words[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
    return f"{TITLE_START} {words}".strip()
