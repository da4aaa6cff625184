"""The whole loop, with the installed command, PyGithub, a bare remote and both model SDKs."""

import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.rigs.github import TOKEN, LoopbackGitHub
from tests.rigs.github.seed import term_form
from tests.rigs.github.state import ACTIONS
from tests.rigs.model_server import KEY, ModelServer
from transjury.git import scratch
from transjury.store import Store

# Each source's reference, then what Claude and OpenAI answer.
CHINESE = {
    "inflation": ("通货膨胀", "通胀", "膨胀"),
    "interest rate": ("利率", "利息率", "兴趣率"),
}
FRENCH = {
    "unemployment": ("chômage", "le chômage", "désemploi"),
    "interest rate": ("taux d'intérêt", "taux d'intérêts", "rythme d'intérêt"),
}


def transjury(*words, **environ):
    command = [Path(sys.executable).with_name("transjury"), *words]
    done = subprocess.run(
        command, env=os.environ | environ, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert TOKEN not in done.stdout + done.stderr
    assert KEY not in done.stdout + done.stderr
    return done.stdout


def last_reply(issue):
    return [comment.body for comment in issue.comments if comment.user == ACTIONS][-1]


# Without GitHub's descriptions, the rig is as `make test` finds it on a bare machine.
@pytest.mark.parametrize(
    ("target", "name", "terms", "strict"),
    [("zh-cn", "Chinese", CHINESE, None), ("fr", "French", FRENCH, False)],
)
def test_from_a_form_to_ratings_and_xp(tmp_path, target, name, terms, strict):
    def translate(asked):
        [texts] = [texts for source, texts in terms.items() if asked.text.strip().endswith(source)]
        return texts[1 if asked.protocol == "anthropic" else 2]

    def run(*words, **environ):
        """As on Actions: a fresh checkout, and only the secrets that are passed."""
        root = github.clone(tmp_path / f"run-{next(runs)}")
        return transjury("--root", root, *words, **github.environ | environ)

    runs, root = count(), tmp_path / "bench"
    transjury("init", root, "--empty", "--target", target)
    with (root / "config.yaml").open("a") as config:
        config.write("voting: {second_voter_share: 0}\n")
    domain = Store(root).config().domains[0]
    scratch.start(root, remote := tmp_path / "remote.git")

    with LoopbackGitHub(remote, strict=strict) as github, ModelServer(translate) as models:
        github.wait(hours=-2)  # so that the votes' hour of grace has passed when they are read
        owner, mei = github.user("owner", "write"), github.user("mei")

        forms = [
            github.open_issue(mei, "A term", term_form(source, texts[0], domain))
            for source, texts in terms.items()
        ]
        run("sync")
        for form, pull in zip(forms, github.pulls(), strict=True):
            assert f"#{pull.number}" in last_reply(form)
            github.merge(pull)
            assert not form.open

        desk = github.open_issue(owner)
        command = github.comment(owner, desk, "/benchmark model=claude,openai prompt=default")
        run("sync")
        assert len(command.reactions) == 1
        assert "Queued" in last_reply(desk)
        run("work", **models.environ)
        assert github.dispatched[:2] == ["work.yml", "sync.yml"]
        assert (
            sorted(asked.protocol for asked in models.billed) == ["anthropic"] * 2 + ["openai"] * 2
        )
        assert all(name in asked.system + asked.text for asked in models.billed)

        run("sync")
        _, status, notice = desk.comments
        assert "Done" in status.body
        assert "|" in status.body
        assert "@owner" in notice.body
        pairs = list(Store(github.clone(tmp_path / "open")).pairs)
        assert len(pairs) == len(github.labelled("vote")) == 2
        for pair, by_click in zip(pairs, (True, False), strict=True):
            issue, claude_is_a = github.issues[pair.issue], pair.a == terms[pair.source][1]
            assert len(issue.reactions) == 4
            assert "claude" not in (issue.title + issue.body).lower()
            if by_click:
                github.react(mei, issue, "rocket" if claude_is_a else "hooray")
            else:
                github.comment(mei, issue, f"/vote {'a' if claude_is_a else 'b'} accuracy=4,4")

        run("sync")
        for pair in pairs:
            assert not github.issues[pair.issue].open
            assert "claude" in last_reply(github.issues[pair.issue])

        github.wait(hours=2)
        github.comment(mei, desk, "/translate n=1")
        run("sync")
        [exercise] = github.labelled("exercise")
        [texts] = [texts for source, texts in terms.items() if source in exercise.body]
        github.comment(mei, exercise, f"[1] {texts[0]}\r\nconfidence: 4")
        run("sync")
        assert "100% similar" in last_reply(exercise)
        assert not exercise.open

        best, other = json.loads(run("ratings", "--json"))["by_system"]
        assert best["system"].startswith("claude")
        assert (best["votes"], best["rating"] > 1500 > other["rating"]) == (2, True)
        stats = json.loads(run("stats", "--json"))
        assert [stats[key] for key in ("entries", "outputs", "judgments", "translations")] == [
            2,
            4,
            2,
            1,
        ]
        assert [(person["login"], person["xp"]) for person in stats["leaderboard"]] == [("mei", 50)]
        run("site", "--out", tmp_path / "site")
        assert best["system"] in (tmp_path / "site" / "index.html").read_text("utf-8")

        writes = len(github.writes)
        run("sync")
        run("work", **models.environ)
        assert (len(github.writes), len(models.billed)) == (writes, 4)
        assert KEY not in github.git("log", "--all", "-p")
