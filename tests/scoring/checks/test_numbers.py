"""Numbers in many languages. All cases are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.samples import verdicts
from transjury_scoring.checks.number_values import read_numbers
from transjury_scoring.languages import language

DEBT = "The debt was {} dollars."
OWED = {
    "zh-cn": "债务为{}美元。",
    "zh-tw": "債務為{}美元。",
    "ja": "負債は{}ドルでした。",
    "ko": "부채는 {} 달러였습니다.",
    "de": "Die Schuld betrug {} Dollar.",
    "fr": "La dette était de {} dollars.",
    "es": "La deuda era de {} dólares.",
    "pt-br": "A dívida era de {} dólares.",
    "ru": "Долг составлял {} долларов.",
    "hi": "कर्ज़ {} डॉलर था।",
    "ar": "بلغ الدين {} دولار.",
    "tr": "Borç {} dolardı.",
}


@pytest.mark.parametrize(
    ("target", "source", "right", "wrong"),
    [
        ("zh-cn", "3.5 million", "350万", "35万"),
        ("zh-cn", "1.2 trillion", "1.2万亿", "1.2亿"),
        ("zh-cn", "35 million", "3千5百万", "3百万"),
        ("zh-cn", "2 to 3 million", "200万至300万", "200万至3000万"),
        ("zh-cn", "45,000", "4.5万", "45万"),
        ("zh-tw", "4 billion", "40億", "4億"),
        ("ja", "120 million", "1億2,000万", "12億"),
        ("ja", "1,500", "１，５００", "１５０"),
        ("ko", "250 million", "2억 5천만", "25억"),
        ("de", "6 billion", "6 Milliarden", "6 Billionen"),
        ("de", "1,234.56", "1.234,56", "1.234,65"),
        ("de", "1.5 million", "1,5 Mio.", "15 Mio."),
        ("de", "12,500", "12'500", "1'250"),
        ("fr", "2 trillion", "2 000 milliards", "2 milliards"),
        ("fr", "0.75", "0,75", "7,5"),
        ("es", "8 billion", "8 mil millones", "8 billones"),
        ("es", "8 billion", "8.000 millones", "800 millones"),
        ("pt-br", "3 billion", "3 bilhões", "3 milhões"),
        ("ru", "40,000", "40 тыс.", "400 тыс."),
        ("ru", "7", "7", "9"),
        ("hi", "20 million", "2 करोड़", "20 करोड़"),
        ("hi", "1,250,000", "12,50,000", "1,25,000"),
        ("ar", "3,400", "٣٬٤٠٠", "٣٤٠"),
        ("tr", "15k", "15 bin", "150 bin"),
    ],
)
def test_values_are_compared(target, source, right, wrong):
    assert verdicts(DEBT.format(source), OWED[target].format(right), target) == []
    assert verdicts(DEBT.format(source), OWED[target].format(wrong), target) == ["number"]


@pytest.mark.parametrize(
    ("target", "source", "translation", "found"),
    [
        ("ja", "It opened in 2020.", "令和2年に開業しました。", []),
        ("ja", "It opened in 2020.", "2002年に開業しました。", ["number"]),
        ("zh-tw", "It opened in 2020.", "它於民國109年開幕。", []),
        ("th", "It opened in 2020.", "เปิดทำการในปี พ.ศ. 2536", ["number"]),
        ("fa", "It opened on 5 May 2020.", "در ۱۶ اردیبهشت ۱۳۹۹ باز شد.", []),
        ("ar", "It opened in 2020.", "افتتح في عام 1441 هـ.", []),
        ("de", "It opened on March 5, 2020.", "Es öffnete am 05.03.2020.", []),
        ("zh-cn", "It ran from 1981-87.", "它从1981年运行到1987年。", []),
        ("zh-cn", "Two of the 3 failed in May.", "五月，三个中有2个失败了。", []),
        ("zh-cn", "Prices rose 5%.", "价格上涨了50%。", ["number"]),
        ("zh-cn", "From 5% to 7%, then 9%.", "从50%到70%，再到9%。", ["number", "number"]),
        ("zh-cn", "From 5% to 7% in all.", "总共从5%到5%。", ["number"]),
        ("tr", "Prices rose 5%.", "Fiyatlar %50 arttı.", ["number"]),
        ("fr", "The share is 0.25.", "La part est de 25 %.", []),
        ("fr", "It needs version 3.10.2.", "Il faut la version 3.11.2.", ["number"]),
        ("de", "The road is 10 miles long.", "Die Straße ist 16 km lang.", ["number?"]),
        ("de", "It takes 500 MB of space.", "Es braucht etwas Platz dafür.", ["number?"]),
        ("de", "We close at 5 pm.", "Wir schließen um 17 Uhr.", ["number?"]),
        ("zh-cn", "Everything is 20% off.", "全场商品打8折。", ["number?"]),
    ],
)
def test_calendars_units_and_shares(target, source, translation, found):
    assert verdicts(source, translation, target) == found


@settings(max_examples=100, derandomize=True)
@given(st.integers(0, 10**15), st.sampled_from([("en", ","), ("de", "."), ("fr", "\u202f")]))
def test_a_grouped_number_is_read_with_its_value(value, style):
    code, mark = style
    (number,) = read_numbers(f"{value:,}".replace(",", mark), language(code))
    assert value in number.values
