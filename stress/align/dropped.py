"""A check on a word that seems to have lost its first or last syllable.

A syllable that is far from the prompt's sounds may fit best as other sound beside the word. To call
it dropped would be a confident mistake, so the recording's level is asked whether one is there.
"""

from itertools import pairwise

import numpy as np

from stress.align.states import StatePath
from stress.align.word_graph import Node
from stress.arrays import holds_a_run
from stress.sound.log_mel import VOICE_BANDS, band_levels
from stress.sound.recording import Recording

_REACH_FRAMES = 35  # beside the word in which a syllable of its own could lie
_OVERLAP_FRAMES = 3  # into the word itself, where the dip before such a syllable may lie
_LEAST_VOWEL_FRAMES = 5  # the burst of a stop is shorter
_WEAKEST_DB = 22  # under the word's peak
_LEAST_RISE_DB = 4  # out of the dip that parts it from the word; an echo only falls


def passes_over_a_syllable(recording: Recording, path: StatePath) -> bool:
    """Return whether a vowel's worth of sound lies just where some word lacks a syllable."""
    gaps = np.concatenate([[0], path.word_spans.ravel(), path.edges[-1:]]).reshape(-1, 2).tolist()
    lacking = [_lacks_ends(path.nodes[first:end]) for first, end in path.word_nodes.tolist()]
    if not any(map(any, lacking)):
        return False
    level = band_levels(recording, VOICE_BANDS)[0]
    for (lacks_first, lacks_last), ((before, start), (end, after)) in zip(
        lacking, pairwise(gaps), strict=True
    ):
        weakest = level[start:end].max() - _WEAKEST_DB
        if lacks_first and _holds_a_vowel(level[before : start + _OVERLAP_FRAMES][::-1], weakest):
            return True
        if lacks_last and _holds_a_vowel(level[end - _OVERLAP_FRAMES : after], weakest):
            return True
    return False


def _lacks_ends(nodes: list[Node]) -> tuple[bool, bool]:
    """Return whether a word's nodes lack its first syllable, and whether they lack its last."""
    places = [node.place for node in nodes if node.place]
    said = {place.syllable for place in places}
    return 0 not in said, len(places[0].pronunciation.syllables) - 1 not in said


def _holds_a_vowel(level: np.ndarray, weakest: float) -> bool:
    """`level` is in dB for each frame, going away from the word."""
    level = level[:_REACH_FRAMES]
    stands_out = (level > weakest) & (level > np.minimum.accumulate(level) + _LEAST_RISE_DB)
    return holds_a_run(stands_out, _LEAST_VOWEL_FRAMES)
