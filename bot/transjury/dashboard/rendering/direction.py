"""Which way a language is written."""

# Languages that are written from right to left, unless their code names another script.
_LANGUAGES = frozenset(
    {"ar", "arc", "ary", "arz", "azb", "bal", "ckb", "dv", "fa", "he", "iw", "ks", "nqo", "pnb"}
    | {"prs", "ps", "sd", "syr", "ug", "ur", "yi"}
)
_SCRIPTS = frozenset({"adlm", "arab", "hebr", "nkoo", "rohg", "syrc", "thaa"})
_SCRIPT_CODE_LENGTH = 4


def direction(language_code: str) -> str:
    """Return "rtl" or "ltr" for a code such as `fa`, `ar-EG` or `az-Arab`."""
    language, *subtags = language_code.lower().replace("_", "-").split("-")
    if subtags and len(subtags[0]) == _SCRIPT_CODE_LENGTH:
        return "rtl" if subtags[0] in _SCRIPTS else "ltr"
    return "rtl" if language in _LANGUAGES else "ltr"
