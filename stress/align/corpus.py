"""Aligning a corpus's utterances over several processes, a few minutes of audio at a time."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import groupby
from math import inf
from pathlib import Path
from typing import NamedTuple

from stress.align import export
from stress.align.aligner import Aligner
from stress.align.alignment import Alignment
from stress.align.damage import damage_in
from stress.align.listing import Listed
from stress.align.nuclei import holds_speech
from stress.corpus.tiers import Interval
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.jobs import WORKER_DIED, Jobs
from stress.lexicon.dictionary import Lexicon, Word
from stress.sound.audio import RATE, Audio, decode
from stress.sound.recording import Recording

_SHARD_SECONDS = 120  # short enough that the workers finish together
# A transcript is wrong if this share of its words is doubtful, and they are at least this many.
_MISFIT_SHARE, _FEWEST_MISFITS = 0.8, 3


class DoubtfulWord(NamedTuple):
    """A word whose times should not be trusted. `place` counts the text's words from 0."""

    place: int
    text: str
    reason: str


@dataclass(frozen=True)
class AlignedUtterance:
    """Times in `ctm` and `tiers` are seconds from `offset`, the utterance's start in its file.

    The only utterance of a recording has its `textgrid` in place of `tiers`. `guessed` has the
    phones of each word that is in no dictionary.
    """

    utterance: Utterance
    offset: float
    duration: float
    file_duration: float
    doubtful: list[DoubtfulWord]
    guessed: dict[str, str]
    ctm: dict[str, str]
    tiers: dict[str, list[Interval]]
    textgrid: str = ""


class Failure(NamedTuple):
    """An utterance that could not be aligned."""

    utterance: Utterance
    cause: str


@dataclass(frozen=True)
class _Models:
    aligner: Path
    lexicon: Path | None
    accent: str | None
    run: uuid.UUID  # a later run in the same process reads both afresh


def align_utterances(
    listing: Iterable[Listed],
    jobs: Jobs,
    scratch: Path,
    aligner: Path,
    lexicon: Path | None = None,
    accent: str | None = None,
) -> Iterator[AlignedUtterance | Failure]:
    """Yield what became of each utterance, in the order given. Workers write into `scratch`."""
    models = _Models(aligner, lexicon, accent, uuid.uuid4())
    _loaded(models)  # a bad model is refused at once, and forked workers inherit a good one

    def lost(listed: Listed) -> AlignedUtterance | Failure:
        return Failure(listed.utterance, WORKER_DIED)

    return jobs.each(partial(_align_shard, models), _shards(listing), lost, scratch)


def recording_textgrid(aligned: Sequence[AlignedUtterance]) -> str:
    """Return a recording's TextGrid, with tiers named as the Montreal Forced Aligner names them."""
    several = len({one.utterance.speaker for one in aligned}) > 1
    tiers: dict[str, list[Interval]] = defaultdict(list)
    for one in aligned:
        for tier, intervals in one.tiers.items():
            own = tiers[f"{one.utterance.speaker} - {tier}s" if several else f"{tier}s"]
            own += _later(intervals, one.offset) if one.offset else intervals
    end = round(max(one.file_duration for one in aligned), 7)
    return export.textgrid_text({tier: sorted(own) for tier, own in tiers.items()}, end)


def _later(intervals: list[Interval], seconds: float) -> list[Interval]:
    return [
        Interval(round(start + seconds, 4), round(end + seconds, 4), label)
        for start, end, label in intervals
    ]


def _shards(listing: Iterable[Listed]) -> Iterator[list[Listed]]:
    """Runs of utterances that take about `_SHARD_SECONDS` to decode, pauses between them too."""
    shard: list[Listed] = []
    seconds = 0.0
    for listed in listing:
        utterance = listed.utterance
        if shard and (last := shard[-1].utterance).audio == utterance.audio:
            seconds += abs(utterance.start - (last.end or 0))
        if shard and seconds >= _SHARD_SECONDS:
            yield shard
            shard, seconds = [], 0.0
        shard.append(listed)
        seconds += _rough_seconds(utterance)
    if shard:
        yield shard


def _rough_seconds(utterance: Utterance) -> float:
    if utterance.end is not None:
        return utterance.duration
    with suppress(OSError, ValueError):  # the worker says what is wrong with the file
        return utterance.audio.stat().st_size / (2 * RATE)
    return 0.0


@lru_cache(maxsize=1)
def _loaded(models: _Models) -> tuple[Aligner, Lexicon]:
    path, accent = models.lexicon, models.accent
    lexicon = Lexicon.read(path, accent) if path else Lexicon(accent=accent)
    return Aligner.load(models.aligner), lexicon


def _align_shard(models: _Models, shard: list[Listed]) -> list[AlignedUtterance | Failure]:
    results: list[AlignedUtterance | Failure] = []
    for path, group in groupby(shard, lambda listed: listed.utterance.audio):
        together = list(group)
        start = min(utterance.start for utterance, _ in together)
        end = max(inf if utterance.end is None else utterance.end for utterance, _ in together)
        try:
            audio = decode(path, start, end)
        except Exception as error:
            cause = _cause(error).removeprefix(f"{path}: ")
            results += [Failure(utterance, cause) for utterance, _ in together]
            continue
        for utterance, is_alone in together:
            try:
                aligned = _align(*_loaded(models), audio, utterance)
                if is_alone:
                    aligned = replace(aligned, tiers={}, textgrid=recording_textgrid([aligned]))
                results.append(aligned)
            except Exception as error:  # even a fault of ours must not cost the other utterances
                results.append(Failure(utterance, _cause(error)))
    return results


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, LexstressError) else f"{type(error).__name__}: {error}"


def _align(
    aligner: Aligner, lexicon: Lexicon, audio: Audio, utterance: Utterance
) -> AlignedUtterance:
    if cause := utterance.time_fault(audio.file_duration):
        raise LexstressError(cause)
    recording = Recording.of(audio, utterance.start, utterance.end, utterance.channel)
    words = lexicon.words(utterance.text)
    if not holds_speech(aligner.phone_log_likelihoods(recording, words)):
        raise LexstressError("no speech: the recording holds only silence or noise")
    alignment = aligner.align(recording, words)
    unlike = {word.index for word in alignment if word.confidence < aligner.min_confidence}
    if len(unlike) >= max(_FEWEST_MISFITS, _MISFIT_SHARE * len(alignment)):
        raise LexstressError(f"{len(unlike)} of its {len(alignment)} words do not fit the sound")
    tiers, key = export.tiers(alignment), export.ctm_key(utterance.id)
    guessed = (word for word in words if word.source == "guess" and word.pronunciations)
    return AlignedUtterance(
        utterance,
        recording.offset,
        recording.duration,
        recording.file_duration,
        doubtful=list(_doubtful_words(recording, words, alignment, unlike)),
        guessed={word.key: str(word.pronunciations[0]) for word in guessed},
        ctm={tier: export.ctm_text(key, intervals) for tier, intervals in tiers.items()},
        tiers=tiers,
    )


def _doubtful_words(
    recording: Recording, words: list[Word], alignment: Alignment, unlike: set[int]
) -> Iterator[DoubtfulWord]:
    found = {word.index: word for word in alignment}
    for index, word in enumerate(words):
        if index not in found:
            if word.pronunciations:
                yield DoubtfulWord(index, word.text, "not aligned")
        elif damage_in(recording, found[index]):
            yield DoubtfulWord(index, word.text, "the file is damaged or cut short here")
        elif index in unlike:
            yield DoubtfulWord(index, word.text, "it does not sound like this word")
