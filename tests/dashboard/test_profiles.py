import pytest

from tests.builders import output
from tests.dashboard.sample import ENTRIES, GOOD, fill
from transjury.analysis.corpus import Corpus
from transjury.analysis.scorecards import Scorecards
from transjury.dashboard.facts import Facts
from transjury.dashboard.profiles import profiles


def test_a_system_has_the_scores_of_a_plain_summary_of_its_outputs(store):
    fill(store)
    refusal = output(GOOD, ENTRIES[0], "No.", status="refused", repeat=1)
    store.outputs.add("refusal", [refusal])
    cards = Scorecards(Corpus(store))
    for profile in profiles(Facts(Corpus(store))):
        found = profile.overall.scores
        plain = cards.summarise(one for one in store.outputs if one.system == profile.id)
        assert (found.count, found.faults) == (plain.count, plain.faults)
        assert (found.fidelity, found.shown_answers) == (plain.fidelity, plain.shown_answers)
        for name, mean in plain.means.items():
            assert found.means[name].count == mean.count
            assert found.means[name].value == pytest.approx(mean.value)
