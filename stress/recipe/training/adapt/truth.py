"""What listeners heard in a word, and the labels that this gives a network to learn."""

from collections.abc import Sequence

from stress.clinic.outcome import MeasuredWord, Outcome
from stress.lexicon.patterns import DROPPED, to_digits
from stress.recipe.training.augment.prompts import NOT_MAIN


def heard_patterns(outcome: Outcome, word: MeasuredWord) -> list[str]:
    """Return the patterns that raters wrote for one of a trial's targets."""
    patterns = []
    for rating in outcome.trial.ratings.values():
        words = outcome.words if len(rating.heard) == len(outcome.words) else outcome.targets
        if len(rating.heard) == len(words):
            patterns.append(rating.heard[words.index(word)])
    return patterns


def blames_whole_phrase(outcome: Outcome, word: MeasuredWord) -> bool:
    """Whether the word counts as wrong only because some word of its phrase was."""
    if len(outcome.targets) == 1 or word.reviewed.beats or word.rated.beats in (None, "correct"):
        return False
    return all(word.judge(pattern) == "correct" for pattern in heard_patterns(outcome, word))


def labels_of(judgement: str, heard: Sequence[str], accepted: Sequence[str], own: str) -> str:
    """Return a label for each syllable, or "" if the listeners leave the main stress open.

    `heard` are the patterns of those who gave this judgement, `accepted` the target's patterns,
    and `own` the stress digits of the pronunciation that was aligned.
    """
    count = len(own)
    if judgement == "equal":
        return "1" * count
    if judgement not in ("correct", "misplaced"):
        return ""
    right = {at for pattern in accepted for at, letter in enumerate(pattern) if letter == "S"}
    possible = right if judgement == "correct" else set(range(count)) - right
    # A pattern for the first syllables says nothing of a main stress that should come after them.
    written = {
        pattern.index("S")
        for pattern in heard
        if pattern.count("S") == 1
        and DROPPED not in pattern
        and max(right, default=0) < len(pattern) <= count
    }
    places = possible & written or possible
    if len(places) != 1:
        return ""
    (main,) = places
    said = next((each for each in accepted if each[main] == "S" and each.count("S") == 1), None)
    if said is None:
        return "".join("1" if at == main else NOT_MAIN for at in range(count))
    # A target typed as SWW for dinosaur does not make its last syllable weak.
    pairs = zip(said, own, strict=True)
    return "".join(NOT_MAIN if pair == ("W", "2") else to_digits(pair[0]) for pair in pairs)
