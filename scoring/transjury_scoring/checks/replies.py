"""A model that talks to its user: it refuses, or it comments on its translation.

The phrases of each language are in `languages.toml`.
"""

from transjury_scoring.checks.rules import Rules

REFUSAL_PROBLEM = "This is a reply, not a translation"


def is_refusal(source: str, translation: str, rules: Rules) -> bool:
    """Say whether a text declines to translate, in either language."""
    if translation == source:
        return False
    if not (rules.target.refusal.search(translation) or rules.source.refusal.search(translation)):
        return False
    # The right translation of "Sorry, I cannot come" sounds like a refusal too.
    return not rules.source.personal.search(source)


def is_commentary(source: str, translation: str, rules: Rules) -> bool:
    """Say whether a text talks about translating, although its source does not."""
    if translation == source or not rules.source.has_commentary_phrases:
        return False
    if rules.target.commentary.search(translation) or rules.source.commentary.search(translation):
        return not rules.source.commentary.search(source)
    return False
