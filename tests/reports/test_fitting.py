from transjury.reports import MAX_POST_LENGTH, MAX_REPORT_LENGTH, cut_to_fit, fit

LINE = "<code>" + "x" * 986 + "</code>\n"


def test_a_report_that_fits_is_whole():
    assert fit(lambda count: LINE * count, most=7) == LINE * 7


def test_a_long_report_shows_fewer_items_and_keeps_its_end():
    text = fit(lambda count: LINE * count + "The end.", most=1_000)
    assert MAX_REPORT_LENGTH / 2 < len(text) <= MAX_REPORT_LENGTH
    assert text.endswith("The end.")


def test_a_report_that_never_fits_is_cut():
    text = fit(lambda count: LINE * 100, most=8)
    assert len(text) <= MAX_REPORT_LENGTH and "too long to show" in text


def test_a_cut_falls_between_lines():
    text = cut_to_fit(LINE * 100)
    assert len(text) <= MAX_POST_LENGTH
    assert text.endswith("</code>\n\n*The rest is too long to show.*\n")
