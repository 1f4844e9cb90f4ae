"""Synthetic words with a young child's sounds and the right stress."""

import re
from collections.abc import Iterator

from local.benchmark.bench import Bench
from local.benchmark.sets.moved import synthesised
from local.benchmark.sets.store import Made, built_set
from stress.corpus.utterances import Utterance
from stress.lexicon.espeak import transcribe

UNCHANGED = "no substitution"
_WORDS = """
alligator avocado balloon blanket broccoli calendar caterpillar chicken computer cookie crayon
cricket crocodile cucumber dragon elephant flamingo flower garden giraffe glasses gorilla
grasshopper guitar helicopter kangaroo kitchen koala ladybird lemon lettuce library lollipop
monkey mosquito octopus parade parrot pelican penguin planet police pretzel princess propeller
rabbit raccoon rocket slipper snowman spaghetti spider squirrel sticker strawberry surprise
tractor triangle umbrella vanilla
"""
_VOWEL_AHEAD = "(?=[ˈˌ]?[ɑaæʌəɐɔoɛeɚɜɪᵻiʊu])"


def fronted(ipa: str) -> str:
    """As "tootie" for "cookie"."""
    return ipa.translate(str.maketrans("kɡŋ", "tdn"))


def glided(ipa: str) -> str:
    """As "wabbit" for "rabbit"."""
    return re.sub(f"[ɹl]{_VOWEL_AHEAD}", "w", ipa)


def with_clusters_reduced(ipa: str) -> str:
    """As "pider" for "spider", and "banket" for "blanket"."""
    without_s = re.sub("s(?=[ptkmnl])", "", ipa)
    return re.sub(f"(?<=[pbtdkɡf])[ɹlw]{_VOWEL_AHEAD}", "", without_s)


def substituted_words(bench: Bench) -> dict[str, list[Utterance]]:
    """Return the words by kind of substitution. A word that a kind leaves alone is not in it."""

    def make() -> Iterator[Made]:
        for word in bench.sample(_WORDS.split(), str):
            usual = transcribe(word)
            variants = {
                "fronting": fronted(usual),
                "gliding": glided(usual),
                "reduced clusters": with_clusters_reduced(usual),
                "all three": fronted(glided(with_clusters_reduced(usual))),
            }
            changed = {kind: ipa for kind, ipa in variants.items() if ipa != usual}
            if len(changed) < 3:
                changed.pop("all three", None)  # It would repeat the word's only substitution.
            for kind, ipa in {UNCHANGED: usual, **changed}.items():
                sound = synthesised(bench, word, ipa)
                yield Made(kind, word, word, word, sound, {"said": [None], "ipa": ipa})

    return built_set(bench, bench.sized("substitutions"), make)
