import random

import pytest

from interpreter.utf16 import lower, upper


@pytest.mark.parametrize("change", [lower, upper])
def test_each_character_changes_case_alone_whatever_stands_beside_it(change):
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices("aZ éÉßİıΣσςǅᾳﬁ𐐀", k=chance.randint(1, 5)))
        assert change(text) == "".join(map(change, text))
        assert len(change(text)) == len(text)
