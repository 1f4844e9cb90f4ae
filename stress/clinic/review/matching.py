"""Finding the trial that each decision was about, in a sheet that may since have changed."""

from collections.abc import Callable, Hashable, Sequence
from math import inf

from stress.clinic.review.decisions import Decision, Span, Stimulus, TrialKey

# From the surest to the loosest. The sound and the word must always be the same.
_ALIKE: tuple[Callable[[TrialKey], Hashable], ...] = (
    lambda key: (key.audio, key.speaker, key.date, key.repeat),
    lambda key: (key.audio, key.speaker, key.date),
    lambda key: key.audio,
    lambda key: key.fingerprint and (key.speaker, key.date),
    lambda key: key.fingerprint,
)


def match_decisions(
    keys: Sequence[TrialKey], decisions: Sequence[Decision]
) -> tuple[dict[TrialKey, Decision], list[Decision]]:
    """Return the decision for each trial that has one, and the decisions that fit no trial.

    A trial whose edges have moved a little, as when a visit is searched again, is still the same
    one. So is a row that now says what the review had added or changed.
    """
    by_sound: dict[Hashable, list[TrialKey]] = {}
    for key in keys:
        by_sound.setdefault(_said(key, key.word), []).append(key)
    matched: dict[TrialKey, Decision] = {}
    left = list(decisions)
    for fits in (_same_span, is_same_attempt):
        for alike in _ALIKE:
            waiting, left = left, []
            for decision in waiting:
                old, new_span = decision.trial, decision.span
                candidates = (
                    key
                    for word in filter(None, (old.word, decision.word))
                    for key in by_sound.get(_said(old, word), [])
                    if (fits(key.span, old.span) or (new_span and fits(key.span, new_span)))
                    and alike(key) == alike(old) != ""
                    and key not in matched
                )
                if found := next(candidates, None):
                    matched[found] = decision
                else:
                    left.append(decision)
    return matched, left


def is_same_attempt(first: Span, second: Span) -> bool:
    """Whether two stretches of a recording share more than half of what either covers."""
    starts = first[0] or 0, second[0] or 0
    ends = inf if first[1] is None else first[1], inf if second[1] is None else second[1]
    return min(ends) - max(starts) > (max(ends) - min(starts)) / 2


def _same_span(first: Span, second: Span) -> bool:
    return first == second


def _said(key: TrialKey, word: Stimulus) -> Hashable:
    """Right or wrong was said of one target, so another pattern makes another trial."""
    return key.fingerprint, word.text, word.pattern, word.phones
