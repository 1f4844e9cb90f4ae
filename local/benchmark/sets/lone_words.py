"""Real words, said alone or cut out of held-out speakers' sentences, to be edited.

PocketSphinx places their phones, so the sets are the same for every model and favour none.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import islice

import numpy as np

from local.benchmark.bench import Bench
from local.benchmark.peers.sphinx import sphinx_words
from local.benchmark.sets import alone
from local.benchmark.sets.recorded import natives
from local.benchmark.sets.store import Made, built_set
from stress.align.alignment import Phone
from stress.corpus.splits import shuffled
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import Lexicon, cmudict_entries
from stress.lexicon.homographs import is_homograph
from stress.lexicon.phones import VOWELS, Pronunciation
from stress.recipe.data.labels import dictionary_label
from stress.sound.audio import RATE
from stress.sound.pitch import Span
from stress.sound.recording import SPEECH_RMS, Recording

MARGIN = 0.5  # seconds of room tone on each side
_ROOM_TONE_DB = -50
_SENTENCES = 240
_SAID_ALONE = 400
_PAUSE = 0.1  # after the last word of a phrase
_SHORTEST = 0.3
_FADE = RATE // 200


@dataclass(frozen=True)
class LoneWord:
    """Times count from the first sample. `phrase_final` words are the most like one said alone."""

    name: str
    speaker: str
    text: str
    samples: np.ndarray
    pronunciation: Pronunciation
    phones: list[Phone]
    phrase_final: bool

    @property
    def vowels(self) -> list[Span]:
        return [(p.start, p.end) for p in self.phones if p.label in VOWELS]

    @property
    def syllables(self) -> list[list[Phone]]:
        phones = iter(self.phones)
        return [list(islice(phones, len(own))) for own in self.pronunciation.syllables]

    @property
    def has_shorter_form(self) -> bool:
        """Whether the dictionary also lists the word with fewer syllables, as it does fam'ly."""
        return any(len(variant.stress) < len(self.vowels) for variant in cmudict_entries(self.text))

    def between(self, start: float, end: float | None = None) -> np.ndarray:
        """A piece with faded ends, which joins others without a click."""
        piece = self.samples[round(start * RATE) : None if end is None else round(end * RATE)]
        steps = np.arange(len(piece))
        return piece * np.minimum(1, np.minimum(steps, steps[::-1]) / _FADE)

    def made(self, kind: str, *pieces: np.ndarray, **custom: object) -> Made:
        """The pieces in a row, `MARGIN` into a quiet room."""
        samples = np.pad(np.concatenate(pieces), round(MARGIN * RATE))
        samples += room_tone(len(samples), self.name)
        custom = {"said": [self.pronunciation.pattern], **custom}
        return Made(kind, self.name, self.speaker, self.text, samples, custom)


def room_tone(length: int, name: str) -> np.ndarray:
    """Return `length` samples of faint noise, the same for the same name."""
    noise = np.random.default_rng(zlib.crc32(name.encode())).standard_normal(length)
    return noise * SPEECH_RMS * 10 ** (_ROOM_TONE_DB / 20)


def cut_out_words(bench: Bench) -> list[LoneWord]:
    """Return words of read sentences in a fixed random order, with the ends of phrases first."""
    return _words_of(bench, "cut_out_words", bench.sample(natives(bench), most=_SENTENCES))


def words_said_alone(bench: Bench) -> list[LoneWord]:
    """Return ordinary words that were said alone, in a fixed random order."""
    said = alone.pooled(alone.ordinary_words(bench))
    return _words_of(bench, "words_said_alone", bench.sample(said, most=_SAID_ALONE))


SOURCES = {"said alone": words_said_alone, "cut from sentences": cut_out_words}


def _words_of(bench: Bench, name: str, utterances: Sequence[Utterance]) -> list[LoneWord]:
    def make() -> Iterator[Made]:
        for words in bench.jobs.imap("cut out words", _cut_out, utterances):
            yield from words

    # The limit has been applied to the recordings, so all their words are kept.
    stored = built_set(replace(bench, limit=None), bench.sized(name), make)
    words = {
        u.id: LoneWord(
            *(u.id, u.speaker, u.text, u.recording().original),
            Pronunciation.parse(u.custom["pronunciation"]),
            [Phone(*phone) for phone in u.custom["phones"]],
            u.custom["phrase_final"],
        )
        for u in stored.get("word", [])
    }
    return sorted((words[name] for name in shuffled(words, 0)), key=lambda w: not w.phrase_final)


def _cut_out(sentence: Utterance) -> list[Made]:
    """Words of known stress that have several syllables, or end in an r."""
    found, cuts = sphinx_words(sentence), []
    samples = sentence.recording().original
    for index, (word, phones) in enumerate(
        zip(Lexicon().words(sentence.text), found, strict=False)
    ):
        labels, start, end = tuple(p.label for p in phones), phones[0].start, phones[-1].end
        variant = next(
            (variant for variant in word.pronunciations if variant.phones == labels), None
        )
        known = dictionary_label(word) and not is_homograph(word.key)
        if not variant or not known or end - start < _SHORTEST:
            continue
        if len(variant.syllables) > 1 or labels[-1] == "R":
            custom = {
                "pronunciation": str(variant),
                "phones": [astuple(Phone(p.label, p.start - start, p.end - start)) for p in phones],
                "phrase_final": index + 1 == len(found) or found[index + 1][0].start > end + _PAUSE,
            }
            sound = Recording.cut(samples, start, end).samples
            name = f"{sentence.source_id or sentence.id}-{index}"
            cuts.append(Made("word", name, sentence.speaker, word.key, sound, custom))
    return cuts
