"""Scoring one trial. The command, the server, the API and the benchmarks all come through here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from os import PathLike
from pathlib import Path

import numpy as np

from stress.align.alignment import AlignedWord, Alignment, Syllable, by_word
from stress.align.nuclei import find_syllables, holds_speech
from stress.classify.model import Model
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon, Word
from stress.lexicon.patterns import SCORED
from stress.lexicon.targets import Target, read_targets, unread_targets
from stress.lockstep import Steps, alone
from stress.score import verdict
from stress.score.crowded import crowded_reasons
from stress.score.reasons import NO_SPEECH, NO_TEXT, NOT_FOUND, WHISPERED
from stress.score.result import Result
from stress.score.trial_audio import TrialAudio, damage_reasons
from stress.score.whisper import whispered_words
from stress.sound.log_mel import log_mel
from stress.sound.recording import Recording

SHIPPED_MODEL = Path(__file__).parent.parent / "model"
_LONGEST_TO_WAIT = 20.0  # seconds; a longer trial holds too much memory to wait for others

FilePath = str | PathLike[str]
Boundaries = Mapping[int, Sequence[Syllable]]


class Scorer:
    """Loads a model once, the shipped one by default, and scores any number of trials.

    `lexicon` is a file of the user's own pronunciations. `accent`, `american` or `british`, says
    whose stress the dictionary's targets have. A bad model, lexicon or accent raises
    `LexstressError`.
    """

    def __init__(
        self,
        model: FilePath | Model | None = None,
        lexicon: FilePath | None = None,
        accent: str | None = None,
    ) -> None:
        self.model = model if isinstance(model, Model) else Model.load(Path(model or SHIPPED_MODEL))
        self.lexicon = Lexicon.read(Path(lexicon), accent) if lexicon else Lexicon(accent=accent)
        self._criteria = verdict.Criteria(
            self.model.aligner.min_confidence,
            self.model.calibration,
            # The classifiers of syllable pairs know only strong and weak.
            hears_secondary_stress=self.model.settings["family"] != "pairs",
        )
        self._audio = TrialAudio()

    @property
    def threshold(self) -> float | None:
        """The `p_error` from which a `correct` word is a close call; None if there is none."""
        return self.model.calibration["threshold"] if self.model.calibration else None

    def targets(
        self, text: str, pattern: str | None = None, phones: str | None = None
    ) -> list[Target]:
        """Return the target of each word of the text, as `score` would read it."""
        return read_targets(self.lexicon, text, pattern, phones)

    def score(
        self,
        audio: FilePath | np.ndarray | Recording,
        text: str | None = None,
        *,
        pattern: str | None = None,
        phones: str | None = None,
        start: float | None = None,
        end: float | None = None,
        sample_rate: int | None = None,
        boundaries: Boundaries | None = None,
    ) -> Result:
        """Score a file, or an array with its `sample_rate`. A bad trial is `unscorable`.

        With no text, each stretch of speech is one word, with `heard` and no target.
        `boundaries` gives the syllables of some words, by word index and with times in the file,
        in place of the aligner's. `start` and `end` are seconds in the file.
        """
        if isinstance(audio, np.ndarray) and not sample_rate:
            raise TypeError("an array of samples needs its sample_rate")
        return alone(self.steps(audio, text, pattern, phones, start, end, sample_rate, boundaries))

    def steps(
        self,
        audio: FilePath | np.ndarray | Recording,
        text: str | None,
        pattern: str | None,
        phones: str | None,
        start: float | None,
        end: float | None,
        sample_rate: int | None = None,
        boundaries: Boundaries | None = None,
    ) -> Steps[Result]:
        """Do the work of `score` in steps, so that a batch can take its trials in lockstep."""
        targets = unread_targets(text or "")
        recording = None
        try:
            if text and text.strip():
                targets = self.targets(text, pattern, phones)
            yield True
            recording = self._audio.recording(audio, sample_rate, start, end)
            recording.shared(log_mel)
            yield (may_wait := recording.duration < _LONGEST_TO_WAIT)
            wanted = [target.word for target in targets]
            scores = self.model.aligner.phone_log_likelihoods(recording, wanted)
            if not boundaries and not holds_speech(scores):
                raise LexstressError(NO_SPEECH)
            if not targets[0].word.text:
                return self._score_without_text(recording)
            yield may_wait
            alignment = self._align(recording, wanted, boundaries or {})
        except LexstressError as error:
            return verdict.failed(targets, str(error), recording)
        yield may_wait
        stress = by_word(self.model.hear(recording, alignment), alignment)
        yield may_wait

        judged = {}
        for word, probabilities in zip(alignment, stress, strict=True):
            heard = verdict.described(word, probabilities, recording.offset)
            target = targets[word.index]
            judged[word.index] = verdict.judged(heard, word, probabilities, target, self._criteria)
        scored = [word for word in alignment if judged[word.index].verdict in SCORED]
        for word in whispered_words(recording, scored):
            judged[word.index] = verdict.withdrawn(judged[word.index], WHISPERED)
        spoilt = damage_reasons(recording, alignment)
        if not boundaries:  # With them, the user has said which of several attempts is meant.
            least = self._criteria.min_confidence
            spoilt = crowded_reasons(recording, scores, alignment, least) | spoilt
        for index, reason in spoilt.items():
            judged[index] = verdict.withdrawn(judged[index], reason)
        words = tuple(
            judged.get(index) or verdict.unscorable(index, target, target.problem or NOT_FOUND)
            for index, target in enumerate(targets)
        )
        yield may_wait
        return Result(words, recording, alignment, targets)

    def _align(self, recording: Recording, words: list[Word], given: Boundaries) -> Alignment:
        """Align the words, and put the user's boundaries in place of the aligner's."""
        spoken = {index for index, word in enumerate(words) if word.pronunciations}
        found = {}
        if not given or spoken - given.keys():
            found = {word.index: word for word in self.model.aligner.align(recording, words)}
        for index, syllables in given.items():
            found[index] = _placed_by_hand(recording, words, index, syllables)
        return [found[index] for index in sorted(found)]

    def _score_without_text(self, recording: Recording) -> Result:
        alignment = find_syllables(recording, self.model.aligner)
        if not alignment:
            raise LexstressError(NO_SPEECH)
        damage = damage_reasons(recording, alignment)
        stress = by_word(self.model.hear(recording, alignment), alignment)
        heard = map(verdict.described, alignment, stress, repeat(recording.offset))
        words = (replace(word, reason=damage.get(word.index, NO_TEXT)) for word in heard)
        return Result(tuple(words), recording, alignment)


def _placed_by_hand(
    recording: Recording, words: list[Word], index: int, syllables: Sequence[Syllable]
) -> AlignedWord:
    if not (0 <= index < len(words) and syllables):
        raise LexstressError(
            f"the boundaries name word {index + 1}, which is empty or not in the text"
        )
    word, count = words[index], max(syllable.index for syllable in syllables) + 1
    variants = [variant for variant in word.pronunciations if len(variant.syllables) >= count]
    if not variants:
        raise LexstressError(f"the boundaries give {word.text!r} too many syllables ({count})")

    def moved(time: float) -> float:
        return min(max(round(time - recording.offset, 4), 0), recording.duration)

    shifted = tuple(syllable.retimed(moved) for syllable in syllables)
    if not all(s.start <= s.vowel_start < s.vowel_end <= s.end for s in shifted):
        raise LexstressError(f"a vowel of {word.text!r} lies outside its syllable or the trial")
    return AlignedWord(
        index, word, min(variants, key=lambda variant: len(variant.syllables)), shifted
    )
