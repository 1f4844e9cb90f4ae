"""PocketSphinx, with the English model and dictionary in its wheel."""

from collections.abc import Sequence

import numpy as np
from pocketsphinx import Decoder

from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import VOWELS
from stress.sound.audio import RATE
from stress.sound.pitch import Span
from stress.sound.spectrum import STEP


def sphinx_vowels(utterances: Sequence[Utterance]) -> list[list[Span]]:
    """Each utterance's vowels; none if it was not aligned."""
    return [_vowels(utterance) for utterance in utterances]


def _vowels(utterance: Utterance) -> list[Span]:
    # A decoder carries its cepstral mean over, so each utterance gets its own.
    decoder = Decoder(samprate=RATE, bestpath=False, lm=None, loglevel="FATAL")
    words = Lexicon().words(utterance.text)
    for word in words:
        if decoder.lookup_word(word.key) is None:
            decoder.add_word(word.key, " ".join(word.pronunciations[0].phones))
    pcm = np.round(utterance.recording().original * 32767).astype(np.int16).tobytes()

    def decode() -> None:
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()

    try:
        decoder.set_align_text(" ".join(word.key for word in words))
        decode()
        decoder.set_alignment()  # the second pass places the phones
        decode()
    except RuntimeError:
        return []
    # Its frames start, not centre, on the step: the offset that Kaldi's have too.
    late = (decoder.config["wlen"] - STEP) / 2
    return [
        (phone.start * STEP + late, (phone.start + phone.duration) * STEP + late)
        for word in decoder.get_alignment()
        for phone in word
        if phone.name in VOWELS
    ]
