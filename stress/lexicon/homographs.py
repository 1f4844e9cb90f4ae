"""Words whose main stress moves with their meaning, as in REcord and reCORD."""

# CMUdict also lists rare and mistaken variants, such as UMbrella, so it cannot tell us which.
_HOMOGRAPHS = """
absent abstract accent addict address affect affix ally alum annex attribute august buffet combat
combine commune compact complex compound compress concert conduct confine conflict conscript
console consort construct consummate content contest contract contrast converse convert convict
decrease defect desert detail dictate digest discharge discount entrance escort essay excerpt
excise exploit export extract ferment frequent impact implant import impress imprint incense
incline increase insert insult intern intrigue invalid minute mismatch object offset overflow
overlap perfect perfume permit pervert present proceeds produce progress project protest rebel
recall recap recess recoil record recount recreate redress refill refund refuse regress reject
relay remake replay reprint research reset resume retake rewrite segment subject survey suspect
torment transfer transform transplant transport update upgrade uplift upset
"""
HOMOGRAPHS = frozenset(_HOMOGRAPHS.split())
# These have their second meaning only as an adjective, which takes no ending.
_ADJECTIVES = frozenset(["absent", "august", "complex", "frequent", "invalid", "minute", "perfect"])
_WITH_ENDINGS = HOMOGRAPHS - _ADJECTIVES


def is_homograph(key: str) -> bool:
    """Whether a lower-case word is a stress homograph, or one with -s: *records*, *allies*."""
    stems = {key.removesuffix("s"), key.removesuffix("es"), key.removesuffix("ies") + "y"}
    return key in HOMOGRAPHS or bool(stems & _WITH_ENDINGS)


def with_both_readings(patterns: list[str]) -> list[str]:
    """Return a homograph's patterns, with the one that CMUdict lacks, as it does for *export*."""
    places = {pattern.find("S") for pattern in patterns if pattern.count("S") == 1}
    if len(places) != 1 or len(patterns[0]) != 2:
        return patterns
    return [*patterns, "WS" if places == {0} else "SW"]
