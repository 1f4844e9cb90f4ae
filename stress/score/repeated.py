"""Counting how often a trial's words were attempted."""

from itertools import pairwise

from stress.align.alignment import Alignment
from stress.align.free_phones import PAUSE, HeardPhones
from stress.align.spotting.forms import pronunciations_of
from stress.align.spotting.matches import Match, best_sequence, find_matches

_BROKEN_OFF = 0.6  # of the word's sounds
_LEAST_SCORE = -1.0  # nats; low, since any other speech in a trial is likely to be the same word
_RESTART = 1.0  # seconds between a false start and the word


def count_attempts(heard: HeardPhones, alignment: Alignment) -> int:
    """Return how many times the aligned words are among the sounds, less any false starts."""
    matches = find_matches(heard, [pronunciations_of([word.word for word in alignment])])
    chosen = best_sequence(matches, [match.score - _LEAST_SCORE for match in matches])
    pairs = pairwise(matches[index] for index in chosen)
    # What the aligner took for the word cannot be passed over as a false start.
    start = alignment[0].syllables[0].start
    before = [(a, b) for a, b in pairs if heard.ends[a.end - 1] < start + PAUSE]
    return len(chosen) - sum(_is_false_start(heard, *pair) for pair in before)


def _is_false_start(heard: HeardPhones, earlier: Match, later: Match) -> bool:
    much_shorter = earlier.end - earlier.first <= _BROKEN_OFF * (later.end - later.first)
    at_once = heard.starts[later.first] - heard.ends[earlier.end - 1] < _RESTART
    return bool(at_once and (earlier.form.lacks_ending or much_shorter))
