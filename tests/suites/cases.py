"""Suites on disk, and models that translate and judge them."""

import json

import numpy as np
import soundfile

DIMENSIONS = ("accuracy", "naturalness", "formality", "completeness")


def text(content="Is it late?", id="one", **fields):
    languages = {"sourceLanguage": "en", "targetLanguage": "zh-CN"}
    return {"id": id, "type": "text", "textContent": content} | languages | fields


def spoken(file="audio/tone.wav", id="one", **fields):
    languages = {"sourceLanguage": "en", "targetLanguage": "zh-CN"}
    given = {"id": id, "type": "audio", "audioFile": file, "transcript": "Is it late?"}
    return given | languages | fields


def case(id="late", provider="claude", inputs=None, judge=None, threshold=None, **config):
    evaluation = {"type": "llm-judge", "judgeConfig": judge or {}}
    return {
        "id": id,
        "name": "A question",
        "provider": provider,
        "config": {"systemInstruction": "Translate."} | config,
        "inputs": inputs or [text()],
        "evaluation": evaluation | ({} if threshold is None else {"passThreshold": threshold}),
    }


def marks(score, explanation="As scored."):
    return json.dumps({"explanation": explanation, "scores": dict.fromkeys(DIMENSIONS, score)})


def errors(*severities):
    """The reply of the judge of benchmark outputs."""
    listed = [
        {"span": f"part {number}", "reason": "It changes the meaning.", "severity": severity}
        for number, severity in enumerate(severities)
    ]
    return json.dumps({"errors": listed})


def is_judge(asked):
    return "Score every dimension" in asked.system


def models(translate=lambda asked: "晚了吗？"):
    """A translator, and a judge that fails whatever holds 不."""

    def respond(asked):
        if not is_judge(asked):
            return translate(asked)
        return marks(0.1 if "不" in json.loads(asked.text)["translation"] else 0.9)

    return respond


def tone(seconds=0.5, rate=24_000):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)


class Folder:
    """A project with `evals/` in it, which `eval` runs on."""

    def __init__(self, root, cli):
        self.root, self.path, self._cli = root, root / "evals", cli
        (self.path / "test-cases").mkdir(parents=True)

    def add(self, *cases):
        for each in cases:
            self.write(f"test-cases/{each['id']}.json", json.dumps(each, indent=1))

    def write(self, name, content):
        (path := self.path / name).parent.mkdir(exist_ok=True)
        path.write_text(content, encoding="utf-8")
        return path

    def record(self, name="audio/tone.wav", samples=None, rate=24_000):
        (path := self.path / name).parent.mkdir(exist_ok=True)
        soundfile.write(path, tone(rate=rate) if samples is None else samples, rate)

    def eval(self, *words, env=None):
        return self._cli("--root", self.root, "eval", *words, env=env)

    def results(self):
        paths = sorted((self.path / "results").rglob("*.json"))
        return [json.loads(path.read_text(encoding="utf-8")) for path in paths]

    def run_one(self, case, env, *words):
        self.add(case)
        self.eval("run", *words, env=env)
        [result] = self.results()
        return result
