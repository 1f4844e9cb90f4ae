import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from stress.align.alignment import AlignedWord, Phone, Syllable
from stress.clinic.measures import contrast, intensity, measure_syllables, measure_word
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import VOWELS, Pronunciation
from stress.sound.audio import RATE
from stress.sound.recording import Recording

PAUSE = "pause"


def tone(seconds, hertz, amplitude):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def built(*syllables, gain=1.0):
    """A recording and its true alignment, from (phone, seconds, hertz, amplitude) by syllable."""
    sound, time, aligned = [np.zeros(RATE // 5)], 0.2, []
    for index, parts in enumerate(syllables):
        phones = []
        for label, seconds, hertz, amplitude in parts:
            sound.append(tone(seconds, hertz, amplitude))
            if label != PAUSE:
                phones.append(Phone(label, time, time + seconds))
            time += seconds
        vowel = next(phone for phone in phones if phone.label in VOWELS)
        edges = (phones[0].start, phones[-1].end, vowel.start, vowel.end)
        aligned.append(Syllable(index, *edges, tuple(phones)))
    samples = gain * np.concatenate([*sound, sound[0]]).astype(np.float32)
    said = Pronunciation.parse(" ".join(p.label for s in aligned for p in s.phones))
    return Recording(samples), AlignedWord(0, Word("word", (said,), "user"), said, tuple(aligned))


def measured(*syllables, expected="SW", gain=1.0):
    return measure_word(measure_syllables(*built(*syllables, gain=gain)), expected)


STRONG = [("M", 0.05, 300, 0.4), ("AA", 0.3, 300, 0.4), ("M", 0.05, 300, 0.4)]
WEAK = [("N", 0.05, 200, 0.1), ("AH", 0.1, 200, 0.1), ("M", 0.05, 200, 0.1)]


def decibels(amplitude):
    return 20 * np.log10(amplitude / np.sqrt(2) / 2e-5)


def test_every_measure_on_tones_with_known_answers():
    m = measured(STRONG, WEAK)
    loud, soft = decibels(0.4), decibels(0.1)
    assert m.pvi_duration == pytest.approx(100)
    assert m.pvi_f0 == pytest.approx(40, abs=0.2)
    assert m.pvi_intensity == pytest.approx(200 * (loud - soft) / (loud + soft), abs=0.1)
    assert m.intensity_difference_db == pytest.approx(12.04, abs=0.05)
    assert m.f0_difference_semitones == pytest.approx(7.02, abs=0.05)
    assert m.duration_ratio == pytest.approx(3)
    assert m.amplitude_ratio == pytest.approx(3 * 4, rel=0.01)
    assert m.frequency_ratio == pytest.approx(3 * 1.5, rel=0.01)
    assert (m.gap_ms, m.segregated) == (0, False)


def test_the_pvi_follows_the_order_and_the_ratios_follow_the_target():
    right, wrong = measured(WEAK, STRONG, expected="WS"), measured(WEAK, STRONG, expected="SW")
    assert right.pvi_duration == wrong.pvi_duration == pytest.approx(-100)
    assert (right.duration_ratio, wrong.duration_ratio) == pytest.approx((3, 1 / 3))
    assert [contrast(p) for p in ("SW", "WSW", "WWS", "SS")] == [(0, 1), (1, 0), (2, 1), None]


def test_only_the_pvi_of_decibels_moves_with_the_gain():
    loud, quiet = vars(measured(STRONG, WEAK)), vars(measured(STRONG, WEAK, gain=0.01))
    assert quiet.pop("pvi_intensity") > 1.5 * loud.pop("pvi_intensity")
    assert quiet == pytest.approx(loud, abs=0.01)


def test_what_cannot_be_measured_is_empty():
    whispered = [("N", 0.05, 0, 0), ("AH", 0.1, 0, 0)]
    m = measured(STRONG, whispered)
    assert (m.pvi_f0, m.f0_difference_semitones, m.frequency_ratio) == (None, None, None)
    assert m.pvi_duration == pytest.approx(100)


@pytest.mark.parametrize(
    ("onset", "gap", "closure"),
    [
        ([(PAUSE, 0.12, 0, 0)], 120, 0),
        ([("T", 0.12, 0, 0)], 0, 120),
        ([(PAUSE, 0.15, 0, 0), ("T", 0.08, 0, 0)], 150, 80),
        ([("T", 0.4, 0, 0)], 250, 150),
        ([("B", 0.4, 200, 0.05)], 0, 0),
    ],
    ids=["pause", "closure", "both", "pause hidden in a stop", "voiced throughout"],
)
def test_a_pause_is_told_from_a_stops_closure(onset, gap, closure):
    m = measured(STRONG, [*onset, *WEAK[1:]])
    assert (m.gap_ms, m.closure_ms) == pytest.approx((gap, closure), abs=1)
    assert m.segregated == (gap >= 100)


def test_the_intensity_contour_is_praats():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE) * np.linspace(0.01, 1, RATE)
    samples = noise * np.abs(tone(1, 3, 1)) + tone(1, 220, 0.01)
    praat = parselmouth.Sound(samples, RATE).to_intensity(100, 0.001)
    ours = intensity(Recording(samples.astype(np.float32)))[5:-5]
    theirs = [praat.get_value(0.01 * (frame + 5.5)) for frame in range(len(ours))]
    assert ours == pytest.approx(theirs, abs=0.1)


@pytest.mark.real_speech
def test_peaks_match_praat_on_a_phoneticians_vowels(corpora):
    from stress.corpus.layouts.timit import read_sentences
    from stress.sound.audio import read_audio

    decibel_errors, semitone_errors = [], []
    for sentence in list(read_sentences(corpora / "TIMIT"))[::4]:
        samples = read_audio(sentence.audio)
        sound = parselmouth.Sound(samples.astype(float), RATE)
        level, pitch = sound.to_intensity(100), sound.to_pitch(0.01, 75, 600)
        spans = [(a, b) for a, b, phone in sentence.phones if phone.upper() in VOWELS]
        syllables = tuple(Syllable(i, a, b, a, b) for i, (a, b) in enumerate(spans))
        said = Pronunciation.parse("AH0")
        word = AlignedWord(0, Word("", (said,), "user"), said, syllables)
        ours = measure_syllables(Recording(samples), word).values()
        for span, m in zip(spans, ours, strict=True):
            decibel_errors.append(m.peak_db - call(level, "Get maximum", *span, "Parabolic"))
            peak = call(pitch, "Get maximum", *span, "Hertz", "Parabolic")
            if m.peak_f0_hz and peak > 0:
                semitone_errors.append(12 * np.log2(m.peak_f0_hz / peak))
    assert len(semitone_errors) > 0.9 * len(decibel_errors) > 100
    assert np.mean(np.abs(decibel_errors) < 0.5) > 0.95
    assert np.mean(np.abs(semitone_errors) < 1) > 0.95
