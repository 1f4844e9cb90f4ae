"""Real words with their syllables made level, and the controls for that."""

from collections.abc import Iterator

from local.benchmark.bench import Bench
from local.benchmark.sets.lone_words import LoneWord, cut_out_words
from local.benchmark.sets.store import Made, built_set
from local.benchmark.sets.world import Analysis
from stress.corpus.utterances import Utterance
from stress.lexicon.patterns import from_digits

LEVELLED, SECONDARY_LEVELLED = "levelled", "with a secondary stress, levelled"
_WORDS = {"SW": 80, "WS": 60, "SWW": 30, "WSW": 30, "Ss": 30, "sS": 30}


def equal_stress(bench: Bench) -> dict[str, list[Utterance]]:
    """Return the levelled words and their controls, by kind."""

    def make() -> Iterator[Made]:
        words = cut_out_words(bench)
        chosen = []
        for pattern, count in _WORDS.items():
            fitting = [word for word in words if from_digits(word.pronunciation.stress) == pattern]
            chosen += fitting[: bench.at_most(count)]
        for versions in bench.jobs.imap("level words", _versions, chosen):
            yield from versions

    return built_set(bench, bench.sized("equal"), make)


def _versions(word: LoneWord) -> list[Made]:
    analysis = Analysis.of(word.between(0), word.vowels)
    if not analysis.voiced:
        return []
    if "2" in word.pronunciation.stress:
        return [
            word.made("with a secondary stress, as recorded", word.between(0)),
            word.made(SECONDARY_LEVELLED, analysis.levelled().sound()),
        ]
    return [
        word.made(LEVELLED, analysis.levelled().sound()),
        word.made("through WORLD unaltered", analysis.sound()),
        word.made("as recorded", word.between(0)),
    ]
