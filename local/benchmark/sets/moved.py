"""Synthetic words that no model was trained on, with their stress in place and moved."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from local.benchmark.bench import Bench
from local.benchmark.sets.recorded import training_words
from local.benchmark.sets.store import Made, built_set
from stress.corpus.splits import shuffled
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import cmudict_entries, cmudict_lines
from stress.lexicon.espeak import transcribe
from stress.lexicon.guess import guesses
from stress.lexicon.patterns import from_digits
from stress.lexicon.phones import VOWELS, Pronunciation

_VOICES = {"dev": "en_US-bryce-medium", "test": "en_US-john-medium"}
ORDINARY, MOVED, MADE_FULL = "ordinary stress", "stress moved", "stress moved, vowel made full"
REDUCED = "stress moved, vowel made full, the other reduced"
USUAL, SWAPPED = "main and secondary as usual", "main and secondary swapped"
_LAST_DIGIT = {"dev": 0, "test": 5}  # of a word's checksum
_WORDS = {"SW": 100, "WS": 100, "SWW": 50, "WSW": 50}
_WORDS_TO_SWAP = {"SWs": 70, "sWS": 30}
_VOWEL = re.compile("aɪ|aʊ|eɪ|oʊ|ɔɪ|[ɑaæʌəɐɔoɒɛeɚɜɪᵻiʊu]ː?")
_FULL = {"ɐ": "æ", "ᵻ": "ɪ", "ɚ": "ɜː"}
_SCHWA_SPELT = {"a": "æ", "e": "ɛ", "i": "ɪ", "y": "ɪ", "o": "ɑː"}


def moved_stress(bench: Bench) -> dict[str, list[Utterance]]:
    """One voice says them all, so each word stands as the speaker in the bootstrap."""

    def make() -> Iterator[Made]:
        for word, pattern in _sample(bench, _WORDS):
            usual, swapped = transcribe(word), pattern[1::-1] + pattern[2:]
            variants = {
                ORDINARY: (usual, pattern),
                MOVED: (move_stress(usual, swapped.index("S")), swapped),
                MADE_FULL: (move_stress(usual, swapped.index("S"), word), swapped),
            }
            variants[REDUCED] = reduce_vowel(variants[MADE_FULL][0], pattern.index("S")), swapped
            sounds = {
                spoken: synthesised(bench, word, spoken) for spoken in dict(variants.values())
            }
            for kind, (spoken, said) in variants.items():
                yield Made(kind, word, word, word, sounds[spoken], {"said": [said], "ipa": spoken})

    return built_set(bench, bench.sized("moved"), make)


def swapped_stress(bench: Bench) -> dict[str, list[Utterance]]:
    """Return words such as DInosaur as usual, and as dinoSAUR."""

    def make() -> Iterator[Made]:
        for word, _ in _sample(bench, _WORDS_TO_SWAP):
            usual = transcribe(word)
            swapped = usual.translate(str.maketrans("ˈˌ", "ˌˈ"))
            for kind, spoken in {USUAL: usual, SWAPPED: swapped}.items():
                sound = synthesised(bench, word, spoken)
                yield Made(kind, word, word, word, sound, {"said": [None], "ipa": spoken})

    return built_set(bench, bench.sized("swapped"), make)


def synthesised(bench: Bench, word: str, ipa: str) -> np.ndarray:
    """Return the split's voice saying `ipa`, with the same seed for every form of a word."""
    from stress.recipe.training.augment.piper import load_voice

    return load_voice(_VOICES[bench.split]).say(f"{ipa}.", zlib.crc32(word.encode()))


def _sample(bench: Bench, counts: Mapping[str, int]) -> list[tuple[str, str]]:
    words = list(unseen_words(bench.split, training_words(bench), counts))
    return bench.sample(words, lambda pair: pair[0])


def move_stress(spoken: str, syllable: int, spelling: str = "") -> str:
    """Return IPA stressed on `syllable`. With `spelling`, a schwa there becomes a full vowel."""
    bare = spoken.replace("ˈ", "")
    place = list(_VOWEL.finditer(bare))[syllable]
    before, vowel = bare[: place.start()], place[0]
    if spelling:
        letters = re.findall("[aeiouy]+", spelling)[syllable:]
        spelt = _SCHWA_SPELT.get("".join(letters[:1]), "ʌ")
        vowel = (_FULL | {"ə": spelt}).get(vowel, vowel)
        before = re.sub("ɾ$", "t", before)  # no t is flapped before a stressed vowel
    return f"{before}ˈ{vowel}{bare[place.end() :]}"


def reduce_vowel(spoken: str, syllable: int) -> str:
    """Return IPA with a schwa for that syllable's vowel."""
    place = list(_VOWEL.finditer(spoken))[syllable]
    return f"{spoken[: place.start()]}ə{spoken[place.end() :]}"


def unseen_words(
    split: str, known: set[str], counts: Mapping[str, int] = _WORDS
) -> Iterator[tuple[str, str]]:
    """Yield words and their patterns, up to `counts` of each. The two splits share none."""
    listed = {line.partition(" ")[0] for line in cmudict_lines()}
    unseen = [
        word
        for word in listed - known
        if re.fullmatch("[a-z]{4,}", word) and zlib.crc32(word.encode()) % 10 == _LAST_DIGIT[split]
    ]

    def may_be_a_name(word: str) -> bool:
        """Much of CMUdict is surnames, which take none of these endings."""
        stem = re.sub("(e|es|s|ed|ing|ly)$", "", word)
        return sum(stem + ending in listed for ending in ("ed", "ing", "ly", "ness", "ity")) < 2

    wanted = Counter(counts)
    for word in sorted(shuffled(unseen, 0), key=may_be_a_name):
        variants = cmudict_entries(word)
        pattern = (
            from_digits(variants[0].stress)
            if len({variant.stress for variant in variants}) == 1
            else ""
        )
        if wanted[pattern] and _espeak_agrees(word, variants[0]):
            wanted[pattern] -= 1
            yield word, pattern


def _espeak_agrees(word: str, listed: Pronunciation) -> bool:
    """The voices learnt from espeak's IPA, and the scorer reads CMUdict."""

    def outline(variant: Pronunciation) -> list[str]:
        digits = iter(variant.stress)
        return ["0" if p in VOWELS and next(digits) == "0" else p for p in variant.phones]

    guessed = guesses(word)[0]
    same = (guessed.stress, outline(guessed)) == (listed.stress, outline(listed))
    return same and len(_VOWEL.findall(transcribe(word))) == len(listed.stress)
