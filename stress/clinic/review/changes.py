"""One step of a review, as the page sends it. Sending it twice does no harm."""

from dataclasses import replace
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from stress.clinic.ear import Ear
from stress.clinic.review.decisions import BEATS, Decision, Span, Stimulus
from stress.clinic.review.matching import is_same_attempt
from stress.clinic.review.reviewed import Review
from stress.errors import LexstressError
from stress.sheet.typed_list import read_line

SHORTEST_TRIAL = 0.1  # seconds


class Change(Struct, forbid_unknown_fields=True):
    """What to set in the decision about a trial. A field that is left out stays as it is.

    `beats`, `sounds` and `smooth` are of the word at `word_index`, and None takes one back. With
    `beside`, the trial is a new one, in the same recording as that trial. With `is_typed`, the
    word's text is read as a line of a word list, such as `umbrella WSW`.
    """

    trial: Annotated[str, Meta(pattern=r"^[\w-]{1,40}\Z")]
    word_index: Annotated[int, Meta(ge=0)] = 0
    beats: str | UnsetType | None = UNSET
    sounds: bool | UnsetType | None = UNSET
    smooth: bool | UnsetType | None = UNSET
    discarded: bool | None = None
    word: Stimulus | None = None
    is_typed: bool = False
    span: Span | None = None
    beside: str | None = None

    def applied_to(self, review: Review) -> Review:
        """Return the review after this step, or raise `LexstressError` if it makes no sense."""
        self._check()
        if self.word and self.is_typed:
            return structs.replace(self, word=_read(self.word), is_typed=False).applied_to(review)
        if self.beside:
            return review if self.trial in review.trials else self._add(review, self.beside)
        return review.deciding(self.trial, self._decide(review.trials[self.trial].decision))

    def _check(self) -> None:
        if self.beats not in (UNSET, None, *BEATS):
            raise LexstressError(f"beats must be one of {', '.join(BEATS)}")
        start, end = self.span or (None, None)
        if (start or 0) < 0 or (end is not None and end - (start or 0) < SHORTEST_TRIAL):
            raise LexstressError(
                f"a trial must last at least {SHORTEST_TRIAL} s, from 0 s or later"
            )

    def _decide(self, decision: Decision) -> Decision:
        listed = decision.trial
        if self.discarded is not None:
            decision = replace(decision, discarded=self.discarded)
        if self.span:
            decision = replace(decision, span=None if self.span == listed.span else self.span)
        if self.word and self.word != (decision.word or listed.word):
            # Right or wrong was said of the old word.
            decision = replace(
                decision, word=None if self.word == listed.word else self.word, ears={}
            )
        judged: dict[str, Any] = {"beats": self.beats, "sounds": self.sounds, "smooth": self.smooth}
        before = vars(decision.ears.get(self.word_index, Ear()))
        ear = Ear(**before | {name: value for name, value in judged.items() if value is not UNSET})
        ears = decision.ears | {self.word_index: ear}
        return replace(decision, ears={i: ears[i] for i in sorted(ears) if ears[i] != Ear()})

    def _add(self, review: Review, beside: str) -> Review:
        if not (self.word and self.word.text.strip() and self.span):
            raise LexstressError("a new trial needs its word, its start and its end")
        path = review.trials[beside].trial.path
        for other in review.trials.values():
            trial = other.trial
            counted = trial.path == path and not other.decision.discarded
            if counted and is_same_attempt(self.span, (trial.start, trial.end)):
                raise LexstressError(f"trial {trial.row} is already there; change its word instead")
        return review.adding(self.trial, beside, self.word, self.span)


def _read(typed: Stimulus) -> Stimulus:
    """Move a pattern, phones or a set out of the text. The page's own box for a pattern wins."""
    try:
        entries = read_line(typed.text)
    except LexstressError as error:
        raise LexstressError(f"{typed.text[:60]!r}: {error}") from error
    if len(entries) != 1:  # It is a phrase with commas, or holds no word.
        return typed
    (entry,) = entries
    return Stimulus(
        entry["text"],
        typed.pattern or entry.get("pattern", ""),
        entry.get("phones", typed.phones),
        entry.get("set", typed.set),
    )
