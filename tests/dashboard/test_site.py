import html
import json
import re
from urllib.parse import urlsplit

from tests.builders import NOW, add_system, entry, judgment
from tests.dashboard.sample import GOOD, MARKUP, PAIR, POOR, SECRET, fill
from transjury.analysis.corpus import Corpus
from transjury.dashboard import build_site
from transjury.git import git, scratch
from transjury.glossary.review import review
from transjury.records.judgments import Side


def everything(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in files}


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.read_text("utf-8"))).split())


def table(site, name):
    return json.loads((site / "downloads" / f"{name}.json").read_bytes())


def test_it_opens_with_the_verdict_and_ratings_of_the_ratings_command(site, cli):
    expected = json.loads(cli("--root", site.parent, "ratings", "--json").output)
    text = words(site / "index.html")
    assert expected["verdict"]["sentence"].startswith("Ship good:glossary")
    assert text.index(expected["verdict"]["sentence"]) < text.index("Vote on blind pairs") < 900
    shown = [r for r in table(site, "ratings") if (r["entry_type"], r["by"]) == ("all", "system")]
    assert [{key: row[key] for key in expected["by_system"][0]} for row in shown] == (
        expected["by_system"]
    )
    assert "ship good:glossary" in words(site / "badge.svg")
    assert "https://acme.github.io/bench/badge.svg" in text


def test_each_caveat_is_labelled(site):
    text = words(site / "index.html")
    for label in (
        "copy floor",
        "good:glossary saw glossary",
        "Model-judged",
        "Paired differences not from votes",
        "1 entry is model-written",
        f"Cost unknown, so not drawn: {POOR.name}",
    ):
        assert label in text
    costs = {row["system"]: row["dollars_all_entries"] for row in table(site, "systems")}
    assert costs[POOR.name] is None
    assert costs[GOOD.name] > 0


def test_stored_markup_reaches_no_page_as_markup(site):
    pages = [text for name, text in everything(site).items() if name.endswith((".html", ".svg"))]
    assert not any("<img src=x" in page for page in pages)
    assert MARKUP in words(site / "index.html")


def test_downloads_and_figures_are_whole_while_a_pair_is_open(site, store, tmp_path):
    fill(store)
    store.pairs.remove(PAIR.id)
    with_no_pair = build_site(Corpus(store), tmp_path / "site", NOW, None, review).parent
    for name in ("entries", "outputs", "votes", "translations"):
        assert table(site, name) == table(with_no_pair, name)
        assert SECRET in str(table(site, name))
    assert table(site, "systems") == table(with_no_pair, "systems")


def test_no_page_shows_the_texts_of_an_open_pair_unasked(site):
    pages = [text for name, text in everything(site).items() if name.endswith(".html")]
    assert not any(SECRET in page for page in pages)


def test_an_excluded_persons_votes_and_translations_are_not_shown(store, tmp_path):
    fill(store)
    store.config_path.write_text(f"voting: {{excluded: [voter9, {json.dumps(MARKUP + '0')}]}}")
    site = build_site(Corpus(store), tmp_path / "site", NOW, None, review).parent
    assert {row["voter"] for row in table(site, "votes")} == {"voter1", "voter2", "voter3"}
    assert [row["author"] for row in table(site, "translations")] == [
        f"{MARKUP}{number}" for number in (1, 3, 2)
    ]


def test_an_empty_benchmark_says_what_to_do_first(store, cli, tmp_path):
    result = cli("--root", store.root, "site", "--out", tmp_path / "site")
    assert result.exit_code == 0
    text = words(tmp_path / "site" / "index.html")
    assert "What to do first Add entries" in text
    assert "run transjury compare claude openai" in text  # it has no repository to comment in
    assert "To vote" not in result.output


def test_outside_actions_the_link_to_vote_comes_from_the_remote_less_its_token(
    store, cli, tmp_path
):
    add_system(store, "a:p", [])
    scratch.start(store.root, tmp_path / "remote.git")
    git(store.root, "remote", "set-url", "origin", "https://me:hush@github.com/acme/bench.git")
    cli("--root", store.root, "site", "--out", tmp_path / "site")
    page = (tmp_path / "site" / "index.html").read_text("utf-8")
    assert 'href="https://github.com/acme/bench/issues?q=' in page
    assert "hush" not in page


def test_every_link_within_the_site_leads_somewhere(site):
    for page in site.glob("*.html"):
        for link in re.findall(r'(?:href|src)="([^":]*)"', page.read_text("utf-8")):
            address = urlsplit(link)
            target = site / (address.path or page.name)
            assert target.is_file(), link
            if address.fragment and "=" not in address.fragment:
                assert f'id="{address.fragment}"' in target.read_text("utf-8"), link


def test_a_folder_that_is_no_benchmark_is_refused_and_nothing_is_written(cli, tmp_path):
    result = cli("--root", tmp_path, "site", "--out", tmp_path / "site")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "config.yaml" in result.output


def test_groups_that_never_met_and_systems_known_only_from_votes(store, tmp_path):
    term = entry()
    store.add_seeded("test", [term])
    add_system(store, "a:p", [(term, "通胀")], cost=0)
    add_system(store, "b:p", [(term, "物价")], cost=0)
    add_system(store, "c:p", [(term, "I cannot")], status="refused")
    named = {"a": Side(system="old-1"), "b": Side(system="old-2"), "pair": "named"}
    votes = [judgment(term, "通胀", "物价"), judgment(term, "x", "y").model_copy(update=named)]
    store.judgments.add("votes", votes)
    index = build_site(Corpus(store), tmp_path / "site", NOW, None, review)
    assert "Group 2. No vote links it" in words(index)
    assert "old-1 no outputs" in words(index)
    assert "Not yet compared with another system: c:p" in words(index)
