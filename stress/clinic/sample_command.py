"""`lexstress sample`: synthetic words, a visit and a corpus to try the other commands on."""

import ctypes
import io
import multiprocessing
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from stress.clinic.terminal import command
from stress.errors import LexstressError
from stress.files import replacing
from stress.lexicon.phones import Pronunciation
from stress.lexicon.voice import Synthesiser, espeak_text
from stress.sound.audio import RATE, from_array, write_wav

# espeak-ng's voice, its words a minute, and its pitch from 0 to 100.
_CHILD, _THERAPIST = ("en-us+f3", 140, 55), ("en-us+m3", 150, 40)
# Each file's word, the phones that are said, and the date. Two are stressed wrongly.
_TRIALS = {
    "banana.wav": ("banana", "B AH0 N AE1 N AH0", "2026-03-02"),
    "tiger.wav": ("tiger", "T AY1 G ER0", "2026-03-02"),
    "giraffe-wrong.wav": ("giraffe", "JH ER1 AH0 F", "2026-03-02"),
    "computer-wrong.wav": ("computer", "K AA1 M P Y UW0 T ER0", "2026-03-02"),
    "monkey.wav": ("monkey", "M AH1 NG K IY0", "2026-04-06"),
    "giraffe.wav": ("giraffe", "JH ER0 AE1 F", "2026-04-06"),
    "computer.wav": ("computer", "K AH0 M P Y UW1 T ER0", "2026-04-06"),
    "pseudoword.wav": ("baTIgu", "B AH0 T IY1 G UW0", "2026-04-06"),
}
# What the therapist says in the visit, and the file whose sound is the child's answer.
_VISIT = {
    "Now we will look at some pictures together. Can you say banana?": "banana.wav",
    "Very good. The next one is a tiger.": "tiger.wav",
    "Well done. Now listen carefully, and try this one: computer.": "computer-wrong.wav",
    "That was close. Have another go at it.": "computer.wav",
    "Much better! And what do you see here?": "monkey.wav",
}
_WORD_LIST = "banana\ntiger\ncomputer\nmonkey\ngiraffe\n"
_ABOUT = (
    "These recordings are synthetic speech from espeak-ng, not a child's. They show how lexstress"
    " works, and say nothing about how well it does.\n"
)

Speech = tuple[tuple[str, int, int], str]  # a voice, and the text that it says


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the sample")


def run(args: Namespace) -> None:
    folder = args.folder
    if folder.is_file():
        raise LexstressError(f"{folder}: is a file; choose a new folder")
    files = sample_files()
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise LexstressError(f"{folder / name}: is there already; choose a new folder")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as partial:
            partial.write_bytes(content)
    visit = (folder / "visit/visit.wav", "--words", folder / "visit/words.txt")
    print(f"{_ABOUT}Try:")
    print(" ", command("score", folder / "banana.wav", "banana"))
    print(" ", command("score", folder / "trials.csv", "--out", "results"))
    print(" ", command("score", *visit, "--out", "visit-results"))
    print(" ", command("align", folder / "corpus", "--out", "aligned"))


def sample_files() -> dict[str, bytes]:
    """Return the content of each of the sample's files, by its name."""
    speeches = [(_CHILD, espeak_text([Pronunciation.parse(p)])) for _, p, _ in _TRIALS.values()]
    speeches += [(_THERAPIST, sentence) for sentence in _VISIT]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as own_process:
        said = own_process.submit(_speak, speeches).result()
    sounds = dict(zip([*_TRIALS, *_VISIT], said, strict=True))
    turns = [sounds[name] for turn in _VISIT.items() for name in turn]
    rows = [f"Sample,{date},{name},{word}\n" for name, (word, _, date) in _TRIALS.items()]
    texts = {
        "trials.csv": "".join(["child,date,audio,word\n", *rows]),
        "visit/words.txt": _WORD_LIST,
        "README.txt": _ABOUT,
    }
    recordings = {name: [sounds[name]] for name in _TRIALS} | {"visit/visit.wav": turns}
    for number, sentence in enumerate(_VISIT, 1):
        recordings[f"corpus/therapist/{number}.wav"] = [sounds[sentence]]
        texts[f"corpus/therapist/{number}.txt"] = f"{sentence}\n"
    files = {name: _as_wav(parts) for name, parts in recordings.items()}
    return files | {name: text.encode() for name, text in texts.items()}


def _speak(speeches: Sequence[Speech]) -> list[np.ndarray]:
    """Return 16 kHz samples for each speech. The synthesiser needs this process to itself."""
    import espeakng_loader

    library = ctypes.CDLL(espeakng_loader.get_library_path())
    sounds = []
    for (voice, speed, pitch), text in speeches:
        synthesiser = Synthesiser(library, voice)
        samples = np.frombuffer(synthesiser.speak(text, speed, pitch), np.int16)
        sounds.append(from_array(samples, synthesiser.sample_rate))
    return sounds


def _as_wav(sounds: Sequence[np.ndarray]) -> bytes:
    """Return the sounds one after another, with pauses and the faint hiss of a quiet room."""
    samples = 0.7 * np.concatenate([np.pad(sound, RATE * 2 // 5) for sound in sounds])
    file = io.BytesIO()
    write_wav(file, samples + np.random.default_rng(0).normal(0, 3e-4, len(samples)))
    return file.getvalue()
