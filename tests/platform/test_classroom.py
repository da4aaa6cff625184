from benchmarks.classroom import classroom, missed_targets


def test_a_class_of_thirty_is_counted_in_one_pass_and_under_100_writes(tmp_path):
    figures = classroom(tmp_path, people=30, votes=20, entries=150, one_pass=True)
    assert missed_targets(figures, people=30, votes=20) == []
    assert (figures["passes"], figures["votes stored"]) == (1, 600)
    assert 30 < figures["checks answered besides"] < 80
