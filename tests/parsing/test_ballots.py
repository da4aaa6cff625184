import base64
import quopri
import re
import textwrap
import zlib
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury.parsing.ballots import Answer, Ballot, find_ballots, has_ballot, write_ballot

BALLOT = Ballot(
    "3fa91c07be",
    "k3x9q0az",
    (Answer(0, "a", 12), Answer(35, "b", 5, swapped=True, note="太生硬 🙂"), Answer(37, "tie", 50)),
)
LINE = write_ballot(BALLOT)

answers = st.builds(
    Answer,
    number=st.integers(0, 1295),
    winner=st.sampled_from(["a", "b", "tie", "neither"]),
    seconds=st.integers(0, 1295),
    swapped=st.booleans(),
    note=st.text(max_size=20),
)
ballots = st.builds(
    Ballot,
    deck=st.text("0123456789abcdef", min_size=10, max_size=10),
    browser=st.text("0123456789abcxyz", min_size=8, max_size=8),
    answers=st.lists(answers, min_size=1, max_size=30, unique_by=lambda one: one.number).map(tuple),
)


def signed(start):
    return f"{start}{zlib.crc32(start.encode()):08x}"


def with_notes(notes):
    encoded = base64.urlsafe_b64encode(notes).decode().rstrip("=")
    return signed(f"ballot1.3fa91c07be.k3x9q0az.00a0c.{encoded}.")


def test_the_line_is_the_documented_one():
    plain = BALLOT._replace(answers=tuple(one._replace(note="") for one in BALLOT.answers))
    assert write_ballot(plain) == signed("ballot1.3fa91c07be.k3x9q0az.00a0c0zB0511t1e..")


@given(ballots)
def test_a_line_needs_no_escape_in_a_link_and_is_read_back(ballot):
    line = write_ballot(ballot)
    assert quote(line, safe="") == line
    assert find_ballots(line) == ([ballot], [])


@given(ballots, st.integers(1, 90), st.sampled_from(["", "> ", ">> ", "\t", "\u200b"]))
def test_a_ballot_survives_mail_wrapping_at_any_width(ballot, width, quoting):
    pieces = textwrap.wrap(write_ballot(ballot), width)
    wrapped = "".join(f"{quoting}{piece}\r\n" for piece in pieces)
    mail = f"On Monday, Li wrote:\r\n{wrapped}abc 123\r\nSent from my phone"
    assert find_ballots(mail) == ([ballot], [])


@given(ballots, st.data())
def test_a_ballot_that_was_cut_or_changed_gives_no_answer(ballot, data):
    line = write_ballot(ballot)
    place = data.draw(st.integers(12, len(line) - 1))
    assert find_ballots(line[:place]) == ([], ["cut"])
    other = data.draw(st.sampled_from("ab0Z-").filter(lambda letter: letter != line[place]))
    found = find_ballots(line[:place] + other + line[place + 1 :])
    assert not found.whole
    assert len(found.damaged) == 1


@given(st.text("ballot1.0af>\n _-"))
def test_any_text_is_read_without_an_error(text):
    assert find_ballots("ballot1.3fa91c07be." + text).whole == []


@pytest.mark.parametrize(
    "typed",
    [f'"{LINE}"', f"“{LINE}”。", f"```\n{LINE}\n```", f"`{LINE}`", f"\ufeff{LINE}", f"B{LINE[1:]}"],
)
def test_quotation_marks_and_a_capital_letter_do_no_harm(typed):
    assert find_ballots(typed) == ([BALLOT], [])


def test_a_ballot_survives_the_encoding_of_a_saved_mail():
    saved = quopri.encodestring(f"Here are my votes, and thank you for asking: {LINE}".encode())
    assert b"=\n" in saved
    assert find_ballots(saved.decode()) == ([BALLOT], [])


def test_a_post_may_hold_several_ballots_and_each_counts_once():
    other = BALLOT._replace(deck="0123456789")
    post = f"{LINE}\n{LINE[:40]}\n{write_ballot(other)}\n> {LINE}"
    assert find_ballots(post) == ([BALLOT, other], ["cut"])


def test_talk_about_ballots_is_no_ballot():
    for text in ("I saved ballot1.txt", "My first ballot 1. Faded text", "Where is my ballot?"):
        assert not has_ballot(text)
    assert has_ballot(LINE[:20])


@pytest.mark.parametrize("notes", [b"[]", b'{"0": 5}', b'{"x": "y"}', b"\xff", b"[" * 50_000])
def test_notes_that_no_page_writes_are_refused(notes):
    assert find_ballots(with_notes(notes)) == ([], ["changed"])


def test_half_an_emoji_in_a_note_loses_no_vote():
    [ballot] = find_ballots(with_notes(rb'{"0": "good \ud83d"}')).whole
    assert ballot.answers[0].note == "good \ufffd"


def test_three_hundred_answers_fit_a_link():
    many = tuple(Answer(number, "a", 5_000) for number in range(300))
    line = write_ballot(BALLOT._replace(answers=many))
    assert len(line) < 1_600
    assert re.fullmatch(r"[\w.-]+", line, re.ASCII)
