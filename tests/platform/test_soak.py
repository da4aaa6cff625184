from benchmarks.soak import soak


def test_a_short_soak_loses_and_doubles_nothing(tmp_path):
    happened, faults = soak(tmp_path, actions=50, racers=4, seed=1)
    assert faults == dict.fromkeys(faults, 0)
    assert happened["votes"] > 10
    assert happened["answers in ballots"] > 0
    assert happened["runs killed"] > 0
    assert happened["paid commands"] > 0
    assert happened["millionths of a dollar stored"] >= happened["millionths of a dollar billed"]
