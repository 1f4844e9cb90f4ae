import pytest

from stress.align.alignment import AlignedWord
from stress.lexicon.dictionary import Lexicon


@pytest.fixture(scope="session")
def as_alignment():
    """Syllables as the alignment of one word, whose spelling no feature may read."""

    def build(*syllables, text="banana"):
        word = Lexicon().word(text)
        return [AlignedWord(0, word, word.pronunciations[0], syllables)]

    return build
