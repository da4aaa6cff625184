import re

import cmarkgfm
import pytest

from tests.builders import add_system, entry, system
from tests.handlers.harness import ANA, BO, NEWCOMER, OWNER, SYSTEMS, Bench
from transjury.git import git
from transjury.records.questions import Comparison

PAGE = "https://example.github.io/benchmark/vote.html"


def test_the_quota_is_kept_open_with_a_ballot_on_each(tmp_path):
    bench = Bench(tmp_path, entries=5, open_pairs=3)
    bench.sync()
    issues = bench.issues("pair")
    assert len({pair.entry for pair in bench.store.pairs}) == len(issues) == 3
    for issue in issues:
        assert [r.emoji for r in issue.reactions] == ["rocket", "hooray", "eyes", "confused"]
        assert issue.labels == ("vote",)


def test_a_judging_issue_reads_as_saved(bench, said):
    issue = bench.github.issues[bench.pair()]
    said("pair", f"{issue.title}\n{issue.body}")


def test_an_unvoted_pair_stays_open_and_an_idle_pass_only_reads(bench):
    number = bench.pair()
    bench.wait(days=90)
    assert bench.sync() == []
    assert bench.tracker.calls == ["open_issues", "closed_issues", "comments_since"]
    assert bench.github.issues[number].open


def test_nothing_about_an_open_pair_names_a_system_or_the_reference(bench):
    start = bench.repository.head()
    number = bench.pair()
    for text in ("/vote c", "/suggest 指数", "/pairs n=1", "/tally", "/stats", "/help"):
        bench.ask(text, on=number)
    assert "blind pair" in bench.ask("/benchmark model=copy", by=OWNER, on=number)
    emitted = [*bench.log, git(bench.remote, "log", "--format=%B", f"{start}..main")]
    emitted += [git(bench.remote, "log", "-p", f"{start}..main", "--", "results/pairs")]
    emitted += [repr(issue) for issue in bench.issues("pair")]
    secrets = [*(name.partition(":")[0] for name in SYSTEMS), "参考"]
    secrets += [system.id for system in bench.store.systems]
    assert [secret for secret in secrets if secret in "".join(emitted)] == []


def test_a_lone_system_meets_the_reference(tmp_path):
    bench = Bench(tmp_path, systems=SYSTEMS[:1])
    number = bench.pair()
    bench.github.react(number, "rocket", by=ANA)
    bench.count()
    [vote] = bench.store.judgments
    assert vote.a.is_reference != vote.b.is_reference
    assert "came from the reference" in bench.replies(number)[0]


def test_markup_in_a_pair_stays_text(tmp_path):
    bench = Bench(tmp_path, entries=0, systems=())
    hostile = "$E[x_t]$ @ana #1 :tada: **b** <img src=x>\n\n```\n# h\n</code> www.a.example"
    made = entry("sentence-1", hostile, "参考")

    def add():
        bench.store.add_seeded("hostile", [made])
        for name in SYSTEMS:
            add_system(bench.store, name, [(made, hostile + name[0])])

    bench.push(add)
    issue = bench.github.issues[bench.pair()]
    page = cmarkgfm.github_flavored_markdown_to_html(issue.body, cmarkgfm.Options.CMARK_OPT_UNSAFE)
    assert page.count("$E[x_t]$ @ana #1 :tada: **b** &lt;img src=x&gt;") == 3
    bare = re.sub(f'<code>.*?</code>|<a href="({bench.github.url}|{PAGE}")', "", page)
    assert not re.search(r"[@#$]|:tada|<img|<a |<h1|<pre", bare)
    assert not re.search(r"[@#$<:]", issue.title)


def test_a_title_holds_only_the_words_that_a_reader_reads(tmp_path):
    bench = Bench(tmp_path, entries=0, systems=())
    source = "See [the results](results.md).\n\n```{code-cell} ipython3\nrun()\n```\n\nThey vary."
    made = entry("paragraph-1", source, "参考")

    def add():
        bench.store.add_seeded("code", [made])
        for name in SYSTEMS:
            add_system(bench.store, name, [(made, source + name[0])])

    bench.push(add)
    assert bench.github.issues[bench.pair()].title == "A or B? See the results They vary"


def test_pairs_on_request_are_listed_in_the_reply(bench, said):
    bench.sync()
    said("pairs_opened", bench.ask("/pairs n=5 type=Terms"))
    assert len(bench.issues("pair")) == 3


@pytest.mark.parametrize(
    ("text", "by", "reason"),
    [
        ("/pairs n=500", ANA, "from 1 to 20"),
        ("/pairs domain=economy", BO, "economics"),
        ("/pairs", NEWCOMER, "30 days"),
        ("/pairs domain=mathematics", OWNER, "nothing to compare"),
    ],
)
def test_pairs_that_cannot_be_opened_are_explained(quiet, text, by, reason):
    assert reason in quiet.ask(text, by=by)
    assert not quiet.issues("pair")


def test_a_look_alike_issue_changes_nothing(bench):
    real = bench.github.issues[bench.pair()]
    fake = bench.github.create_issue(real.title, real.body, real.labels, by=BO)
    bench.github.react(fake, "rocket", by=ANA)
    [pair] = bench.store.pairs
    bench.github.comment(real.number, f"<!-- transjury reveal {pair.id} -->\nDone", by=BO)
    assert bench.count() == []
    assert bench.votes() == []


def test_a_pair_that_has_its_votes_is_replaced_in_the_same_pass(bench):
    first = bench.pair()
    bench.ask("/vote a", on=first)
    [_, second] = [issue.number for issue in bench.issues("pair")]
    board = bench.issues("board")[0].body
    assert board.index(f"- #{second}") < board.index(f"- #{first}")


def test_a_large_quota_leaves_writes_for_reveals_and_the_board(tmp_path, monkeypatch):
    monkeypatch.setattr("transjury.handlers.write_limits.WRITES_AN_HOUR", 100)
    bench = Bench(tmp_path, entries=40, open_pairs=40)
    assert "More pairs wait" in bench.attempt().postponed
    opened = [issue.number for issue in bench.issues("pair")]
    assert 10 < len(opened) < 20
    assert all(f"- #{number}\n" in bench.issues("board")[0].body for number in opened)

    bench.github.react(opened[0], "rocket", by=ANA)
    bench.github.comment(opened[0], "/tally", by=ANA)
    bench.github.comment(opened[1], "/pairs", by=ANA)
    assert not bench.attempt().failures
    assert not bench.github.issues[opened[0]].open
    assert f"- #{opened[0]}\n" not in bench.issues("board")[0].body
    assert "this hour" in bench.replies(opened[1])[0]


def test_pairs_give_way_to_a_comparison_of_other_systems(tmp_path, said):
    bench = Bench(tmp_path, entries=6, systems=(*SYSTEMS, "third:plain"), open_pairs=6)
    bench.sync()
    before = list(bench.store.pairs)
    kept = [pair.issue for pair in before if "价钱" not in pair.a + pair.b]
    voted, other, *_ = [pair.issue for pair in before if pair.issue not in kept]
    bench.github.react(voted, "rocket", by=ANA)
    bench.wait(minutes=1)
    systems = tuple(system(name).id for name in SYSTEMS)
    asked = Comparison(id="7", words="", systems=systems, at=bench.time, issue=99)
    bench.push(lambda: bench.store.comparisons.add(asked.id, [asked]))
    bench.sync()
    assert [pair.issue for pair in before if bench.github.issues[pair.issue].open] == kept
    assert bench.votes() == [("ana", "a")]
    said("withdrawn_for_question", re.sub(r"➡️.*", "NEXT", *bench.replies(other)))
    heading = bench.issues("board")[0].body.split("\n")[1]
    assert all(name.partition(":")[0] in heading for name in SYSTEMS)
