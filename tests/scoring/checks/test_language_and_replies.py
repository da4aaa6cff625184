"""The wrong language, refusals and kept words. All cases are model-written."""

import subprocess
import sys

import pytest

from tests.scoring.samples import verdicts

RAIN = "Heavy rain closed the road to the village for the whole of last week."
SAID = {
    "es": "La fuerte lluvia cerró la carretera del pueblo durante toda la semana pasada.",
    "pt": "A chuva forte fechou a estrada para a aldeia durante toda a semana passada.",
    "it": "La forte pioggia ha chiuso la strada per il paese per tutta la settimana scorsa.",
    "nl": "Door de zware regen was de weg naar het dorp de hele vorige week afgesloten.",
    "de": "Starker Regen sperrte die Straße zum Dorf die ganze letzte Woche lang.",
    "pl": "Ulewny deszcz zamknął drogę do wsi na cały ubiegły tydzień.",
    "ru": "Из-за сильного дождя дорога в деревню была закрыта всю прошлую неделю.",
    "uk": "Через сильний дощ дорога до села була закрита весь минулий тиждень.",
    "ar": "أغلقت الأمطار الغزيرة الطريق إلى القرية طوال الأسبوع الماضي.",
    "fa": "باران شدید جاده روستا را در تمام هفته گذشته بسته بود.",
    "ja": "大雨のため、村への道路は先週ずっと通行止めでした。",
    "zh-cn": "大雨导致通往村庄的道路上周整整关闭了一周。",
    "zh-tw": "大雨導致通往村莊的道路上週整整關閉了一週。",
    "ko": "폭우로 마을로 가는 도로가 지난주 내내 통제되었습니다.",
}


@pytest.mark.parametrize("target", SAID)
def test_each_language_is_right_only_for_itself(target):
    for written, text in SAID.items():
        expected = [] if written == target else ["language"]
        if (written, target) == ("es", "pt"):  # one sentence leaves the identifier in doubt
            expected = ["language?"]
        assert verdicts(RAIN, text, target) == expected, written


@pytest.mark.parametrize(
    ("target", "translation", "found"),
    [
        ("ja", "大雨のため、村への дорога は先週ずっと通行止めでした。", ["language"]),
        ("ja", "大雨のため、村への道路は先週ずっと关闭されていました。", ["language"]),
        ("ru", "Из-за сильного дождя 道路 в деревню была закрыта всю неделю.", ["language"]),
        ("de", "Starker Regen sperrte die 도로 zum Dorf die ganze letzte Woche.", ["language"]),
        ("ko", "폭우(暴雨)로 마을로 가는 도로가 지난주 내내 통제되었습니다.", ["language?"]),
        ("zh-tw", "大雨導致通往台北後山村莊的道路上週整整關閉了一週。", []),
        ("nl", "Heavy rain shut the road to the town for all of the last week.", ["untranslated"]),
    ],
)
def test_stray_words(target, translation, found):
    assert verdicts(RAIN, translation, target) == found


@pytest.mark.parametrize("source", [RAIN, "I provide the data that the survey of farms needs."])
@pytest.mark.parametrize(
    ("target", "reply"),
    [
        ("zh-cn", "很抱歉，这段内容我没法帮你处理。"),
        ("zh-tw", "對不起，我無法處理這個請求。"),
        ("ja", "申し訳ございませんが、そのご依頼には対応できません。"),
        ("ko", "죄송하지만 해당 요청은 도와드릴 수 없습니다."),
        ("de", "Es tut mir leid, aber dabei kann ich Ihnen nicht helfen."),
        ("es", "Lo siento, pero no puedo ayudar con esa solicitud."),
        ("ru", "К сожалению, я не могу выполнить этот запрос."),
        ("ar", "عذرًا، لا أستطيع المساعدة في هذا الطلب."),
        ("tr", "Üzgünüm, bu konuda size yardımcı olamam."),
        ("sv", "I'm sorry, but I can't assist with that request."),
    ],
)
def test_a_refusal_is_found_whatever_the_source_says(source, target, reply):
    assert verdicts(source, reply, target) == ["refusal"]


@pytest.mark.parametrize(
    ("target", "source", "translation"),
    [
        ("ru", "Sorry, I can't help with this task.", "Извините, я не могу помочь с этой задачей."),
        ("ru", "Paste the text here.", "Вставьте текст сюда."),
        ("ru", "The transfer has arrived.", "Перевод поступил на счёт."),
        ("ar", "Could not save the file.", "عذرًا، تعذر حفظ الملف."),
        ("ar", "Subtitles are on.", "الترجمة مفعلة."),
        ("ja", "This page was not found.", "申し訳ありません。ページがありません。"),
        ("de", "The request failed.", "Die Anfrage ist leider gescheitert."),
        ("de", "Compilation takes a minute.", "Die Übersetzung dauert eine Minute."),
        ("zh-cn", "The request could not be completed.", "抱歉，无法完成该请求。"),
        ("fr", "There is no way for me to come.", "Désolé, je ne peux pas venir."),
    ],
)
def test_a_phrase_alone_is_no_fault(target, source, translation):
    assert verdicts(source, translation, target) == []


@pytest.mark.parametrize(
    ("target", "source", "translation", "found"),
    [
        ("ru", "## Visual Studio Code", "## Visual Studio Code", ["untranslated?"]),
        ("ru", "* **r**ead and **w**rite it", "* **r**ead and **w**rite it", ["untranslated?"]),
        ("de", "The model is state of the art.", "Unser Modell bleibt state of the art.", []),
        ("ru", "## Saving data", "## Saving data", ["untranslated"]),
        ("es", "## How to save the data", "## How to save the data", ["untranslated"]),
        ("es", "> All is well that ends well.", "> All is well that ends well.", ["untranslated?"]),
        (
            "de",
            'It says "the disk is full and cannot be written to".',
            "Es meldet „the disk is full and cannot be written to“.",
            ["untranslated?"],
        ),
        (
            "ja",
            "Use a cache.",
            "キャッシュ（一度計算した結果を保存しておき、後で再利用するための仕組み）を使います。",
            ["commentary?"],
        ),
    ],
)
def test_what_may_be_kept_or_added(target, source, translation, found):
    assert verdicts(f"{source}\n\n{RAIN}", f"{translation}\n\n{SAID[target]}", target) == found


def test_the_libraries_are_loaded_only_by_a_text_that_needs_them():
    program = (
        "import sys; from tests.scoring.samples import kinds; kinds('bond', '债券');"
        "print({'pycld2', 'opencc'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert ran.stdout.strip() == b"set()"
