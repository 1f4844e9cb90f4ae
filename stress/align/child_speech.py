"""The ways in which a child or an accent may change a word's sounds while it stays that word."""

from stress.lexicon.phones import PHONES

# For each consonant, those that may be said in its place, with the name of each change.
# The shipped model was built with this order, which breaks ties in the search.
_CHANGES = {
    "P": {"B": "voicing"},
    "B": {"P": "voicing"},
    "T": {"D": "voicing", "K": "backing"},
    "D": {"T": "voicing", "G": "backing"},
    "K": {"T": "fronting", "G": "voicing", "D": "fronting and voicing"},
    "G": {"D": "fronting", "K": "voicing"},
    "CH": {"T": "stopping", "SH": "deaffrication", "S": "deaffrication"},
    "JH": {"D": "stopping", "Z": "deaffrication", "CH": "voicing"},
    "F": {"P": "stopping", "B": "stopping and voicing"},
    "V": {"B": "stopping", "F": "voicing"},
    "TH": {"F": "another fricative", "T": "stopping", "S": "another fricative"},
    "DH": {"D": "stopping", "V": "another fricative"},
    "S": {"T": "stopping", "D": "stopping and voicing", "TH": "another fricative"},
    "Z": {"D": "stopping", "S": "voicing"},
    "SH": {"S": "fronting", "T": "fronting and stopping"},
    "ZH": {"Z": "fronting", "D": "fronting and stopping"},
    "NG": {"N": "fronting"},
    "L": {"W": "gliding", "Y": "gliding"},
    "R": {"W": "gliding"},
}
SUBSTITUTES = {meant: tuple(changes) for meant, changes in _CHANGES.items()}

# Sounds that are easily taken for each other. A dark l is nearly an o.
_NEAR_GROUPS = (
    *("IY IH", "IH EY EH", "EH AE", "AE AA AH", "AA AO", "AO OW UW L", "OW UH UW", "AH ER UH IH"),
    *("AY AA", "AW AA", "OY AO OW", "ER R", "IY Y"),
    *("P B F", "T D TH DH", "K G HH", "F V TH HH", "S Z SH TH", "SH ZH CH JH", "M N NG", "L W R Y"),
)
NEAR_SOUNDS = {
    phone: sorted(
        {phone}.union(*(group for group in map(str.split, _NEAR_GROUPS) if phone in group))
    )
    for phone in PHONES
}


def changes_by(*names: str) -> list[tuple[str, str]]:
    """Return each consonant that these changes affect, with one that is said in its place."""
    return [
        (meant, said)
        for meant, changes in _CHANGES.items()
        for said, name in changes.items()
        if name in names
    ]


def may_be_left_out(place: int, vowel: int) -> bool:
    """Return whether a syllable's consonant is in a cluster or after the vowel at `vowel`."""
    return place > vowel or vowel > 1
