"""A bit of everything, with markup in each field that a person or a model can write."""

from datetime import timedelta

from tests.builders import NOW, entry, judgment, output, system
from transjury.records.base import Person, digest
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.records.judging import JudgeScore
from transjury.records.judgments import Pair
from transjury.records.runs import Run
from transjury.records.suites import CaseOutcome, SuiteRun
from transjury.records.translations import Translation

MARKUP = "</script><img src=x onerror=alert(1)>\"'&amp;"
SECRET = "秘"  # in every text that belongs to the entry being judged

RATE = entry(alternatives=(MARKUP,), origin=MARKUP, model_written=True)
FORMULA = entry("sentence-1", "The mean $E[x_t]$ is finite.", "均值 $E[x_t]$ 是有限的。")
ODD = entry("term-odd", f"odd {MARKUP}", f"奇 {MARKUP}", domain=MARKUP)
BLIND = entry("term-blind", "bond", "秘参考", alternatives=("秘别称",))
TWIN = entry("term-twin", "Bond", "秘参考")
PRICES = [entry(f"term-n{n}", f"price {n}", f"价格{n}", domain="mathematics") for n in range(120)]
ENTRIES = [RATE, FORMULA, ODD, BLIND, TWIN, *PRICES]

GOOD = system("good:glossary", shown_glossary=True, prompt_text=f"{MARKUP}\nbond = 秘参考")
POOR = system(f"poor:{MARKUP}")
FLOOR = system("copy", kind="floor")
GOOD_TEXTS = ["通货膨胀", FORMULA.reference, "=1+1", "秘甲", "秘甲", *(e.reference for e in PRICES)]
POOR_TEXTS = ["通胀", "均值 $E[y]$ 是有限的。", MARKUP, "秘乙", "秘乙"]
POOR_TEXTS += [f"价钱{n}" for n in range(120)]
PAIR = Pair(id="p", entry=BLIND.id, source="bond", a="秘甲", b="秘乙", created=NOW, issue=7)


def fill(store):
    store.add_seeded("test", ENTRIES)
    terms = [GlossaryTerm(source=e.source, target=e.reference) for e in (RATE, BLIND)]
    store.save_glossary(Glossary(terms=terms))
    for made, texts, cost in (
        (GOOD, GOOD_TEXTS, 0.002),
        (POOR, POOR_TEXTS, None),
        (FLOOR, [e.source for e in ENTRIES], 0),
    ):
        store.systems.add(made.id, [made])
        pairs = zip(ENTRIES, texts, strict=True)
        store.outputs.add(made.id, [output(made, *p, cost=cost, latency_ms=900) for p in pairs])
    store.pairs.add(PAIR.id, [PAIR])
    _add_people(store)
    judged = {"judge": "j", "at": NOW, "source_digest": RATE.source_digest}
    score = JudgeScore(entry=RATE.id, text_digest=digest("通货膨胀"), score=0.9, **judged)
    store.judge_scores.add("j", [score])
    store.runs.add("r", [Run(id="r", words=MARKUP, systems=(GOOD.id,), started=NOW)])
    for day, status in enumerate(("passed", "error", "failed")):
        outcomes = [CaseOutcome(case=MARKUP, status=status), CaseOutcome(case="b", status="passed")]
        run = SuiteRun(id=f"s{day}", at=NOW + timedelta(day), outcomes=outcomes[: 2 - day % 2])
        store.suite_history.add(run.id, [run])


def _add_people(store):
    votes = [
        judgment(each, *texts, voter=n % 3 + 1, at=NOW + timedelta(hours=n), issue=n + 10)
        for n, (each, *texts) in enumerate(zip(ENTRIES, GOOD_TEXTS, POOR_TEXTS, strict=True))
        if n < 80
    ]
    votes.append(judgment(RATE, "通货膨胀", "旧译", voter=9, note=MARKUP))
    votes.append(judgment(BLIND, "秘甲", "秘旧", voter=9, note="秘注"))
    store.judgments.add("votes", votes)
    for number, (each, text) in enumerate([(RATE, f"涨价 {MARKUP}"), (BLIND, "秘人")] * 2):
        author = Person(login=f"{MARKUP}{number}")
        made = Translation(id=f"t{number}", entry=each.id, text=text, author=author, at=NOW)
        store.translations.add(made.id, [made])
