"""A translator may add an argument such as `xlabel="年份"`, to replace an English default."""

import re

from transjury_scoring.checks.code.statements import Statement
from transjury_scoring.checks.code.string_uses import use_of_name
from transjury_scoring.checks.code.tokens import Token

# `name = ""` or `name = [ "" , "" ]` with the comma before it, in symbols joined by spaces.
_STRING_ARGUMENT = re.compile(r'(?:, |(?<=\( ))(?P<name>\w+) = (?:""|\[ ""(?: , "")* \])(?= [,)])')
_MOST_TOKENS = 200


def remove_added_labels(source: list[Statement], target: list[Statement]) -> None:
    """Take the added labels out of each translated statement that differs only by them."""
    source_shapes = {statement.shape for statement in source}
    target_shapes = [statement.shape for statement in target]
    lost_shapes = source_shapes.difference(target_shapes)
    for statement, shape in zip(target, target_shapes, strict=True):
        if shape in source_shapes:
            continue
        for positions in _label_positions(statement.tokens):
            tokens = _without(statement.tokens, positions)
            if Statement(statement.indent, tokens).shape in lost_shapes:
                statement.tokens = tokens
                break


def _label_positions(tokens: list[Token]) -> list[set[int]]:
    """Return the positions of the tokens of each label, and then of all labels together."""
    if len(tokens) >= _MOST_TOKENS:
        return []
    symbols = " ".join(token.symbol for token in tokens)
    labels: list[set[int]] = []
    for argument in _STRING_ARGUMENT.finditer(symbols):
        if use_of_name(argument["name"]) == "shown":
            first = symbols.count(" ", 0, argument.start())
            last = first + argument[0].count(" ")
            labels.append(set(range(first, last + 1)))
    if len(labels) > 1:
        labels.append(set().union(*labels))
    return labels


def _without(tokens: list[Token], positions: set[int]) -> list[Token]:
    """Return the other tokens. If the first argument went, so does the comma after it."""
    kept: list[Token] = []
    for position, token in enumerate(tokens):
        is_leading_comma = token.symbol == "," and kept and kept[-1].symbol == "("
        if position not in positions and not is_leading_comma:
            kept.append(token)
    return kept
