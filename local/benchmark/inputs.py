"""The corpora and sheets that timed commands are given."""

import csv
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

from local.benchmark.bench import Bench
from local.benchmark.commands import read_rows
from stress.corpus.splits import shuffled
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.spelling import lexicon_key
from stress.recipe.training.augment import alter
from stress.sound.audio import RATE, read_audio, write_wav

DICTIONARY = "dictionary.dict"
_CHILD_SPEED = 1.3  # raises a woman's pitch and formants to a child's
_PAUSE = 0.8  # seconds


def sentences(bench: Bench, seconds: float) -> Iterator[tuple[Utterance, float]]:
    """Yield LibriSpeech, speaker after speaker, with each utterance's length.

    If it runs out, it is said again under new ids.
    """
    import soundfile

    order = {name: n for n, name in enumerate(shuffled((u.speaker for u in bench.librispeech), 0))}
    in_order = sorted(bench.librispeech, key=lambda u: order[u.speaker])
    for lap in count(1):
        for utterance in in_order:
            if seconds <= 0:
                return
            length = soundfile.info(utterance.audio).duration
            seconds -= length
            yield replace(utterance, id=f"{utterance.id}-{lap}"), length


def dictionary_words(bench: Bench, how_many: int) -> list[tuple[Path, str]]:
    """Return recordings of different polysyllables, each with its text, said by one woman."""
    folder, lexicon = bench.corpora / "words/wiktionary", Lexicon()
    files = {row["text"]: folder / row["audio"] for row in read_rows(folder / "trials.csv")}
    texts = (text for text in shuffled(files, 0) if lexicon.word(text).source != "guess")
    return [(files[text], text) for text in islice(cycle(texts), how_many)]


def write_drill(recording: Path, words: Sequence[tuple[Path, str]]) -> list[tuple[float, float]]:
    """Write a visit in which each word is said, and imitated in a higher voice.

    Return the start and end of each imitation, with a margin.
    """
    parts, pause = [], alter.silence(_PAUSE)
    for audio, _ in words:
        model = read_audio(audio)
        parts += [model, pause, alter.faster(model, _CHILD_SPEED), pause]
    samples = np.concatenate(parts)
    hiss = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    write_wav(recording, 0.8 * samples + 0.001 * hiss)
    ends = (np.cumsum([len(part) for part in parts]) / RATE).reshape(-1, 4)
    return [(start - _PAUSE / 4, end + _PAUSE / 4) for _, start, end, _ in ends.tolist()]


def encode(audio: Path, copy: Path) -> Path:
    """Write a copy in the format of its suffix. An m4a is at 48 kHz, as a phone records it."""
    rate = ["-ar", "48000"] if copy.suffix == ".m4a" else []
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", audio, *rate, copy], check=True)
    return copy


def write_sheet(sheet: Path, trials: Iterable[Sequence[object]], *more_columns: str) -> Path:
    """Each trial has its audio, its text, and a cell for each of `more_columns`."""
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("audio", "text", *more_columns), *trials])
    return sheet


def write_corpus(folder: Path, utterances: Iterable[Utterance]) -> float:
    """`speaker/id.wav` and `.lab`, and our pronunciations of their words. Returns the seconds."""
    keys: set[str] = set()
    samples = 0
    for utterance in utterances:
        (folder / utterance.speaker).mkdir(parents=True, exist_ok=True)
        audio = folder / utterance.speaker / f"{utterance.id}.wav"
        sound = utterance.recording().original
        write_wav(audio, sound)
        words = [lexicon_key(token) for token in utterance.text.split()]
        audio.with_suffix(".lab").write_text(" ".join(words), "utf-8")
        keys.update(words)
        samples += len(sound)
    lexicon = Lexicon()
    lines = [
        f"{key}\t{variant}\n"
        for key in sorted(keys)
        for variant in lexicon.word(key).pronunciations
    ]
    (folder / DICTIONARY).write_text("".join(lines), "utf-8")
    return samples / RATE
