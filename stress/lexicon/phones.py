"""The ARPAbet phones, which carry no stress marks, and syllables by maximal onset."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from stress.errors import LexstressError

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    *("B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N"),
    *("NG", "P", "R", "S", "SH", "T", "TH", "V", "W", "Y", "Z", "ZH"),
)
STOPS = ("P", "B", "T", "D", "K", "G", "CH", "JH")
SILENCE = "SIL"
PHONES = (SILENCE, *VOWELS, *CONSONANTS)
WORD_POSITION = re.compile(r"_[BEIS]$")  # Kaldi's mark on a phone, as in K_B

_CLUSTERS = (
    "P R,T R,K R,B R,D R,G R,F R,TH R,SH R,P L,K L,B L,G L,F L,S L,T W,K W,D W,G W,S W,TH W,"
    "S P,S T,S K,S F,S M,S N,P Y,B Y,K Y,G Y,F Y,V Y,M Y,HH Y,HH W,"
    "S P R,S P L,S P Y,S T R,S K R,S K L,S K W,S K Y"
)
ONSETS = frozenset(
    [
        (),
        *((c,) for c in CONSONANTS if c != "NG"),
        *(tuple(c.split()) for c in _CLUSTERS.split(",")),
    ]
)
_STRONG_OR_WEAK = str.maketrans("120", "SSW")
_SYNONYMS = {"AX": "AH0", "IX": "IH0", "AXR": "ER0"}


@dataclass(frozen=True)
class Pronunciation:
    """Phones by syllable, and a stress digit for each syllable: 1, 2, 0, or ? if none was given."""

    syllables: tuple[tuple[str, ...], ...]
    stress: str

    @classmethod
    def parse(cls, arpabet: str) -> "Pronunciation":
        """Return the pronunciation in a line of ARPAbet such as `B AH0 N AE1 N AH0`."""
        phones, stress = [], ""
        for symbol in re.findall(r"[^\s/\[\].,-]+", arpabet.upper()):
            symbol = _SYNONYMS.get(symbol, symbol)
            phone, digit = (symbol[:-1], symbol[-1]) if symbol[-1] in "012" else (symbol, "?")
            if phone in VOWELS:
                stress += digit
            elif symbol not in CONSONANTS:
                raise LexstressError(f"{symbol!r} is not an ARPAbet phone")
            phones.append(phone)
        if not stress:
            raise LexstressError(f"the phones {arpabet!r} hold no vowel")
        if "1" in stress:
            stress = stress.replace("?", "0")
        return cls(syllabify(tuple(phones)), stress)

    @cached_property
    def phones(self) -> tuple[str, ...]:
        return tuple(phone for syllable in self.syllables for phone in syllable)

    @property
    def main_stress(self) -> int:
        """The index of the first syllable with a main stress, or -1 if none has one."""
        return self.stress.find("1")

    @property
    def pattern(self) -> str:
        """The papers' two classes: S for a primary or a secondary stress, and W for none."""
        return self.stress.translate(_STRONG_OR_WEAK)

    def __str__(self) -> str:
        digits = iter(self.stress)
        return " ".join(p + next(digits).strip("?") if p in VOWELS else p for p in self.phones)

    def __add__(self, other: "Pronunciation") -> "Pronunciation":
        return Pronunciation(self.syllables + other.syllables, self.stress + other.stress)


def syllabify(phones: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Return one syllable per vowel, each with the longest onset that English allows."""
    vowels = [i for i, phone in enumerate(phones) if phone in VOWELS]
    starts = [
        next(i for i in range(before + 1, vowel + 1) if phones[i:vowel] in ONSETS)
        for before, vowel in pairwise(vowels)
    ]
    return tuple(phones[a:b] for a, b in pairwise([0, *starts, len(phones)]))
