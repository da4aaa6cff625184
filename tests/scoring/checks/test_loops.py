import random

from transjury_scoring.checks.wording import _debris

CHARACTERS = [chr(0x4E00 + number) for number in range(200)]


def test_a_loop_of_any_length_is_found_at_any_place():
    rng = random.Random(0)
    for length in range(2, 32):
        for before in range(5):
            characters = "".join(rng.sample(CHARACTERS, before + length))
            loop = characters[before:] * 5
            assert _debris("The source.", characters[:before] + loop) == loop
