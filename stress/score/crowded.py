"""Noticing a trial that holds more than one attempt, where the best fit may be the adult's."""

from itertools import pairwise

import numpy as np

from stress.align.acoustic import SILENCE_ID, best_phones
from stress.align.alignment import Alignment, all_syllables
from stress.align.free_phones import PAUSE, HeardPhones
from stress.align.viterbi import SHORT_TEXT
from stress.align.voice_pitch import median_pitch, semitones, vowel_pitches
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

TWO_ATTEMPTS = "said more than once: give the start and end of the child's attempt"
TWO_VOICES = "two voices, and the lower said this: give the start and end of the child's attempt"

_A_SYLLABLE, _LEFT_OVER = 10, 0.15  # frames, and a share of the words' own
# Semitones above the word. An attempt follows its model, so a voice after it need differ less.
_HIGHER_BEFORE, _HIGHER_AFTER = 5.0, 2.0
_LOWEST_CHILD_HZ, _HIGHEST_ADULT_HZ = 190, 270


def crowded_reasons(
    recording: Recording,
    phone_log_likelihoods: np.ndarray,
    alignment: Alignment,
    min_confidence: float,
) -> dict[int, str]:
    """Return `crowded_reason` for each word, by index, that it applies to."""
    reason = crowded_reason(recording, phone_log_likelihoods, alignment)
    if reason == TWO_VOICES:  # Nobody said a word that does not fit, so its own reason stands.
        alignment = [word for word in alignment if word.confidence >= min_confidence]
    return {word.index: reason for word in alignment if reason}


def crowded_reason(
    recording: Recording, phone_log_likelihoods: np.ndarray, alignment: Alignment
) -> str:
    """Return why the aligned words may not be the child's attempt, or "" if nothing says so.

    A false start is no attempt, and a lower voice that says something else does no harm.
    """
    if not 0 < len(alignment) <= SHORT_TEXT or _fills_the_speech(phone_log_likelihoods, alignment):
        return ""
    from stress.score.repeated import count_attempts  # Few trials get here, so it loads late.

    heard = HeardPhones.of(phone_log_likelihoods)
    if count_attempts(heard, alignment) > 1:
        return TWO_ATTEMPTS
    return TWO_VOICES if _has_a_higher_voice(recording, heard, alignment) else ""


def _fills_the_speech(phone_log_likelihoods: np.ndarray, alignment: Alignment) -> bool:
    """Return whether the syllables lie on the speech, with little of either left over."""
    # The aligner may put one syllable on each attempt, and call what lies between them a gap.
    if any(b.start - a.end >= PAUSE for word in alignment for a, b in pairwise(word.syllables)):
        return False
    speech = best_phones(phone_log_likelihoods) != SILENCE_ID
    aligned = np.zeros(len(speech), bool)
    for syllable in all_syllables(alignment):
        aligned[round(syllable.start / STEP) : round(syllable.end / STEP)] = True
    return bool((speech != aligned).sum() < max(_A_SYLLABLE, _LEFT_OVER * aligned.sum()))


def _has_a_higher_voice(recording: Recording, heard: HeardPhones, alignment: Alignment) -> bool:
    own = np.array([syllable.vowel_span for syllable in all_syllables(alignment)])
    # The highest vowel stands for the word, since a creaky one is measured an octave low.
    own_hz = np.fmax.reduce(vowel_pitches(recording, own))
    vowels = np.column_stack([heard.starts, heard.ends])[heard.is_vowel]
    start, end = alignment[0].syllables[0].start, alignment[-1].syllables[-1].end
    for others, higher in (
        (vowels[vowels[:, 1] < start - PAUSE], _HIGHER_BEFORE),
        (vowels[vowels[:, 0] > end + PAUSE], _HIGHER_AFTER),
    ):
        hertz = median_pitch(vowel_pitches(recording, others))
        if (
            own_hz < _HIGHEST_ADULT_HZ
            and hertz > _LOWEST_CHILD_HZ
            and semitones(hertz / own_hz) >= higher
        ):
            return True
    return False
