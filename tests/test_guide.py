"""The commands of the guide and the README, run as written, lead to a decision with its price."""

import json
import re
import shlex
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.handlers.harness import ANA, Bench
from tests.rigs.model_server import ModelServer
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.parsing.ballots import Answer, Ballot, write_ballot
from transjury.store import Store

ROOT = Path(__file__).parents[1]
GOODS = {"rice": "大米", "tea": "茶叶", "salt": "食盐", "coal": "煤炭", "steel": "钢铁"}
YEARS = range(1990, 1998)
STIFF = "我们可以看到，"


def source(good):
    sections = []
    for year in YEARS:
        sections.append(
            f"## In {year}\n\nThe price of {good} rose in {year}, as the supply fell.\n"
        )
    return "\n".join(sections)


def translation(good, opening=""):
    sections = []
    for year in YEARS:
        sentence = f"{opening}由于供给下降，{GOODS[good]}的价格在{year}年上涨了。"
        sections.append(f"## {year}年\n\n{sentence}\n")
    return "\n".join(sections)


def respond(asked):
    """Translate, with stiffer wording from Anthropic. As the judge, find no error."""
    for good in GOODS:
        if source(good).strip() in asked.text:
            return translation(good, STIFF if asked.protocol == "anthropic" else "")
    return json.dumps({"errors": []})


def vote(store):
    """Return a ballot as the page would write it, always against the stiff wording."""
    deck = current_deck(Corpus(store))
    stored_pairs = store.latest_deck().pairs
    answers = []
    for pair in deck.pairs[:30]:
        winner = stored_pairs[pair.number].plain_winner or ("b" if STIFF in pair.a else "a")
        answers.append(Answer(pair.number, winner, seconds=20))
    return write_ballot(Ballot(deck.id, "browser1", tuple(answers)))


def commands(page, without=None):
    """Return the words of each shell command on a page, leaving out one section."""
    found = []
    for section in re.split(r"^#+ ", (ROOT / page).read_text(), flags=re.MULTILINE):
        if section.partition("\n")[0] == without:
            continue
        for block in re.findall(r"^```sh\n(.*?)^```", section, re.DOTALL | re.MULTILINE):
            found += [shlex.split(line, comments=True) for line in block.splitlines()]
    return found


@pytest.fixture
def follow(tmp_path, monkeypatch, cli):
    """Run commands beside three folders of documents, and return what the last one printed."""
    for good in GOODS:
        texts = {"docs": source(good), "docs-agency": translation(good, STIFF)}
        texts["docs-model"] = translation(good)
        for folder, text in texts.items():
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / f"{good}.md").write_text(text)
    monkeypatch.chdir(tmp_path)

    def run(typed, environ=None):
        for program, *words in typed:
            if program == "cd":
                monkeypatch.chdir(words[0])
            elif program == "echo":
                line, _, name = words
                Path(name).write_text(f"{Path(name).read_text()}{line}\n")
            elif program not in ("make", "pip"):
                assert program == "transjury"
                if "ballot.txt" in words:
                    assert Path("site/vote.html").exists()
                    Path("ballot.txt").write_text(vote(Store(Path())))
                result = cli(*words, env=environ)
                assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_two_translated_folders_need_no_key(follow):
    answer = follow(commands("docs/guide.md", without="Two models"))
    assert "Switch to model" in answer
    assert "$0.25 for all 5 documents, against $900.00 for agency" in answer


@pytest.mark.parametrize("page", ["docs/guide.md", "README.md"])
def test_two_models(follow, page):
    typed = commands(page, without="Two translations that you already have")
    with ModelServer(respond) as server:
        answer = follow(typed, server.environ)
    assert "Switch to gpt-" in answer
    assert re.search(r"\$[\d.]+ for all 5 documents, against \$[\d.]+ for claude-", answer)


def test_a_question_from_a_terminal_is_answered_on_github(follow, tmp_path):
    typed = commands("docs/guide.md", without="Two models")
    follow(typed[: typed.index(["transjury", "compare", "model"]) + 1])
    bench = Bench(tmp_path / "github", entries=0, systems=())
    bench.time = datetime.now(UTC)
    bench.push(lambda: shutil.copytree(Path(), bench.store.root, dirs_exist_ok=True))
    bench.sync()
    [board] = bench.issues("board")
    assert "Start here" in board.title
    assert "agency (in production) or model?" in board.body.replace("\\", "")

    bench.github.create_issue("Ballot", vote(bench.store), [], by=ANA)
    bench.sync()
    [answer] = bench.replies(board.number)
    assert "Switch to model" in answer
    assert "900.00" in answer
