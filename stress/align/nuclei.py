"""Syllables from the signal alone: any run of phones is decoded, and its vowels are the nuclei."""

from itertools import groupby, islice

import numpy as np

from stress.align.acoustic import SILENCE_ID, VOWEL_IDS
from stress.align.aligner import Aligner
from stress.align.alignment import AlignedWord, Alignment, Phone, Syllable
from stress.align.free_phones import free_path
from stress.arrays import holds_a_run
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import SILENCE, VOWELS, Pronunciation, syllabify
from stress.sound.recording import Recording

_SHORTEST_SPEECH = 4  # frames of vowel in a row
_BLOCK_FRAMES = 150  # at a time, since the first speech is enough
_PAUSE = 0.1  # seconds of silence that end a stretch of speech


def holds_speech(phone_log_likelihoods: np.ndarray) -> bool:
    """Return whether 40 ms of these [frames, phones, STATES] scores sound like a vowel."""
    return any(
        _holds_a_vowel(phone_log_likelihoods[start : start + _BLOCK_FRAMES + _SHORTEST_SPEECH])
        for start in range(0, len(phone_log_likelihoods), _BLOCK_FRAMES)
    )


def _holds_a_vowel(phone_log_likelihoods: np.ndarray) -> bool:
    above_silence = (
        phone_log_likelihoods[:, VOWEL_IDS] > phone_log_likelihoods[:, SILENCE_ID, 1, None, None]
    )
    vowel = np.count_nonzero(above_silence, axis=(1, 2)) > 0
    return holds_a_run(vowel, _SHORTEST_SPEECH)


def find_syllables(recording: Recording, aligner: Aligner) -> Alignment:
    """Return each stretch of speech between pauses as one word with no text."""
    scores = aligner.phone_log_likelihoods(recording)
    timed = aligner.timed_phones(recording, free_path(scores), scores)
    stretches = (
        [phone for phone in group if phone.label != SILENCE]
        for _, group in groupby(timed, _is_pause)
    )
    spoken = [phones for phones in stretches if any(phone.label in VOWELS for phone in phones)]
    return [_as_word(index, phones) for index, phones in enumerate(spoken)]


def _is_pause(phone: Phone) -> bool:
    return phone.label == SILENCE and phone.end - phone.start >= _PAUSE


def _as_word(index: int, phones: list[Phone]) -> AlignedWord:
    labels = syllabify(tuple(phone.label for phone in phones))
    pronunciation, remaining = Pronunciation(labels, "?" * len(labels)), iter(phones)
    syllables = (Syllable.of(i, tuple(islice(remaining, len(s)))) for i, s in enumerate(labels))
    return AlignedWord(index, Word("", (pronunciation,), "user"), pronunciation, tuple(syllables))
