"""What the neural acoustic model learns from: speech aligned by the GMM, as it is and altered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from stress.align.acoustic import PHONE_IDS, SILENCE_ID, STATES
from stress.align.alignment import Alignment, Phone, Syllable, all_syllables
from stress.lexicon.phones import VOWELS
from stress.recipe.training.augment import alter
from stress.recipe.training.augment.overlap_add import resynthesise
from stress.sound.audio import RATE
from stress.sound.log_mel import VOICE_BANDS, band_levels
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

# A frame has a label for each of its parts, so that an edge inside it can be learnt.
_PARTS = 4
_EDGE_PARTS = 3 * _PARTS  # a phone's first and last states stay short, to mark its boundaries
# A last vowel has ended when it is this far under its own peak, or this near the background.
_FADED_DB, _ABOVE_BACKGROUND_DB = 23, 10
_LONGEST_FADE = 0.3  # seconds


@dataclass(frozen=True)
class LabelledSpeech:
    """16 kHz samples, and the phones in them."""

    samples: np.ndarray
    phones: list[Phone]

    @classmethod
    def whole(cls, recording: Recording, alignment: Alignment) -> "LabelledSpeech":
        """Take an utterance, with each vowel before a pause drawn on to where it has faded.

        The GMM takes a long, quiet ending for silence.
        """
        phones = [phone for syllable in all_syllables(alignment) for phone in syllable.phones]
        level = band_levels(recording, VOICE_BANDS)[0]
        background = np.quantile(level, 0.05)
        next_starts = [*(phone.start for phone in phones[1:]), recording.duration + 0.05]
        for at, (phone, next_start) in enumerate(zip(phones, next_starts, strict=True)):
            room = min(next_start - 0.05 - phone.end, _LONGEST_FADE)
            if phone.label in VOWELS and room > STEP:
                first, last = int(phone.start / STEP), round(phone.end / STEP)
                faded = max(level[first:last].max() - _FADED_DB, background + _ABOVE_BACKGROUND_DB)
                sounding = np.cumprod(level[last : last + int(room / STEP)] > faded).sum()
                phones[at] = replace(phone, end=phone.end + STEP * int(sounding))
        return cls(recording.samples, phones)

    def pdfs(self, frames: int, delay: float) -> np.ndarray:
        """Return [frames, parts]: the pdf of each part of frames that start `delay` s late."""
        labels = np.full(frames * _PARTS, SILENCE_ID * STATES + 1, np.int8)
        for phone in self.phones:
            first, last = (
                max(0, round((t - delay) / STEP * _PARTS)) for t in (phone.start, phone.end)
            )
            inside = labels[first:last]
            edge = min(_EDGE_PARTS, (len(inside) + 1) // STATES)
            inside[:] = PHONE_IDS[phone.label] * STATES + 1
            inside[:edge] -= 1
            inside[len(inside) - edge :] += 1
        return labels.reshape(frames, _PARTS)

    def syllable(self, syllable: Syllable) -> list[Phone]:
        """Return this clip's phones for a syllable of the alignment that it was made from."""
        return [phone for phone in self.phones if syllable.start <= phone.start < syllable.end]

    def drawn_out(self, random: alter.Random) -> "LabelledSpeech":
        """Return it said slowly, with some vowels held far longer than in any read speech."""
        stretches, phones, time, delay = [], [], 0.0, 0.0
        for phone in self.phones:
            factor = random.uniform(1, 4 if phone.label in VOWELS else 1.6)
            stretches += [(time, phone.start, 1.0), (phone.start, phone.end, factor)]
            added, time = (factor - 1) * (phone.end - phone.start), phone.end
            phones.append(Phone(phone.label, phone.start + delay, phone.end + delay + added))
            delay += added
        stretches.append((time, len(self.samples) / RATE, 1.0))
        return LabelledSpeech(resynthesise(self.samples, stretches, random), phones)

    def uneven(self, random: alter.Random) -> "LabelledSpeech":
        """Return it with each vowel at another level, and the last one fading away."""
        vowels = [phone for phone in self.phones if phone.label in VOWELS]
        decibels = np.repeat(random.normal(0, 4, len(vowels)), 2)
        decibels[-1] -= random.uniform(0, 12)
        edges = [time for vowel in vowels for time in (vowel.start, vowel.end)]
        gain = 10 ** (np.interp(np.arange(len(self.samples)) / RATE, edges, decibels) / 20)
        return LabelledSpeech((self.samples * gain).astype(np.float32), self.phones)


def altered_clips(
    whole: LabelledSpeech, alignment: Alignment, age: float | None, random: alter.Random
) -> Iterator[LabelledSpeech]:
    """Yield the utterance in another voice and room: whole, or as words said one at a time."""
    clips = [whole]
    if random.random() < 0.5:
        long_words = [word for word in alignment if len(word.pronunciation.phones) > 3]
        chosen = random.permutation(len(long_words))[: 1 + len(whole.samples) // (2 * RATE)]
        words = ([whole.syllable(s) for s in long_words[i].syllables] for i in chosen)
        clips = [_alone(whole.samples, _slipped(word, random), random) for word in words]
    if len(clips) > 1 or len(alignment) == 1:
        clips = [clip.drawn_out(random) if random.random() < 0.3 else clip for clip in clips]
        clips = [clip.uneven(random) if random.random() < 0.5 else clip for clip in clips]
    if random.random() < 0.15 * min(1, len(alignment) / 5):
        clips.append(LabelledSpeech(alter.not_speech(2 * RATE, random), []))
    for clip in clips:
        speed = alter.random_speed(random, age)
        phones = [Phone(p.label, p.start / speed, p.end / speed) for p in clip.phones]
        yield LabelledSpeech(alter.recorded(alter.faster(clip.samples, speed), random), phones)


def _slipped(syllables: list[list[Phone]], random: alter.Random) -> list[list[Phone]]:
    """At times drop or repeat a syllable, so that the network does not hear what it expects."""
    if len(syllables) == 1 or random.random() < 0.7:
        return syllables
    at = int(random.integers(len(syllables)))
    return syllables[:at] + [syllables[at]] * int(random.choice([0, 2])) + syllables[at + 1 :]


def _alone(
    samples: np.ndarray, syllables: Sequence[list[Phone]], random: alter.Random
) -> LabelledSpeech:
    """Set syllables in silence, at times with gaps between them, at times cropped tightly."""
    runs: list[list[Phone]] = []
    for phones in syllables:
        if runs and runs[-1][-1].end == phones[0].start and random.random() > 0.15:
            runs[-1] += phones
        else:
            runs.append(list(phones))
    margin = 0.02 if random.random() < 0.25 else 0.5
    pieces, placed = [alter.silence(random.uniform(0, margin))], []
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        shift = sum(map(len, pieces)) / RATE - run[0].start
        placed += [Phone(phone.label, phone.start + shift, phone.end + shift) for phone in run]
        pieces.append(alter.excerpt(samples, run[0].start, run[-1].end))
        if following and following[0].start == run[-1].end:
            pieces.append(alter.silence(random.uniform(0.08, 0.45)))
    return LabelledSpeech(
        np.concatenate([*pieces, alter.silence(random.uniform(0, margin))]), placed
    )
