"""A word's letters, divided among its syllables for display."""

import re
from functools import lru_cache
from itertools import pairwise

_VOWELS = re.compile(r"(?:(?<=q)u)?[aeiouàáâäèéêëìíîïòóôöùúûü]+(?:[yw](?![aeiou]))?|y(?![aeou])")
_SILENT_E = re.compile(r"(?<=[aeiouy][^aeiou])e(?=[^aeiouy]|$)|(?<![^aeiouylr]l)e(?=[sd]?\W*$)")
_ONSET = re.compile(r"(s[ct]r|sp[lr]|[bcfgp]l|[bcdfgpt]r|[cpstw]h|(?<!c)k|[^kx])?$")


@lru_cache(maxsize=4096)
def split_letters(word: str, syllables: int) -> tuple[str, ...]:
    """`("ba", "na", "na")`, or numbers where the spelling does not show that many syllables."""
    word = re.sub(r"^\W+|\W+$", "", word).lower()
    if syllables == 1:
        return (word,)
    vowels = [vowel.span() for vowel in _VOWELS.finditer(word)]
    for silent in reversed([e.span() for e in _SILENT_E.finditer(word)]):
        if len(vowels) > syllables and silent in vowels:
            vowels.remove(silent)
    # Two letters that are two syllables, as in "lion" and "piano".
    for hiatus in re.finditer("i[aoeu]|[eu]o|[eu]a|oe|ui", word):
        if len(vowels) < syllables and hiatus.span() in vowels:
            start, end = hiatus.span()
            vowels = sorted({*vowels, (start, start + 1), (start + 1, end)} - {(start, end)})
    if len(vowels) != syllables or re.search(r"[\d\s]", word):
        return tuple(str(number + 1) for number in range(syllables))
    cuts = [_cut(word, before[1], after[0]) for before, after in pairwise(vowels)]
    return tuple(word[start:end] for start, end in pairwise([0, *cuts, len(word)]))


def _cut(word: str, after_vowel: int, next_vowel: int) -> int:
    if re.fullmatch(r"[^l]le[sd]?", word[next_vowel - 2 :]) and next_vowel - 2 >= after_vowel:
        return next_vowel - 2 + (word[next_vowel - 3 : next_vowel - 1] == "ck")
    onset = _ONSET.search(word, after_vowel, next_vowel)
    return onset.start() if onset else next_vowel
