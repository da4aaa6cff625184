from transjury_scoring.languages import language


def test_languages_fall_back_by_region():
    assert [language(code).name for code in ("zh-CN", "zh_TW", "fr-ca", "qq")] == [
        *("Simplified Chinese", "Traditional Chinese", "French", "qq")
    ]
    assert language("zh-tw").punctuation == language("zh").punctuation
