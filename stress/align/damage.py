"""Which aligned words a fault in the audio file touches."""

from stress.align.alignment import AlignedWord
from stress.sound.audio import Damage
from stress.sound.recording import Recording

# Lost sound this near to a word may have been part of it.
_REACH_SECONDS = 0.05
_SYLLABLE_REACH_SECONDS = 0.3  # for a word that lacks one


def damage_in(recording: Recording, word: AlignedWord) -> Damage | None:
    """Return the first stretch of lost sound that lies in a word or touches it."""
    reach = _REACH_SECONDS if word.complete else _SYLLABLE_REACH_SECONDS
    start = recording.offset + word.syllables[0].start - reach
    end = recording.offset + word.syllables[-1].end + reach
    return next((lost for lost in recording.damage if lost.start < end and start < lost.end), None)
