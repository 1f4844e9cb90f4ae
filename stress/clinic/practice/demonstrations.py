"""How a word should sound: the therapist's recording of it, or else a synthetic voice."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from stress.clinic.practice.attempts import plain_name, save_wav
from stress.lexicon.patterns import to_digits
from stress.lexicon.phones import Pronunciation
from stress.lexicon.targets import Target
from stress.lexicon.voice import espeak_text, speak_as_wav

# Hidden, so that scoring the practice folder never takes the therapist for a child.
FOLDER = ".demonstrations"


class Demonstrations:
    """Those of one practice folder. `targets` are the spoken words of one entry of a word list."""

    def __init__(self, practice_folder: Path) -> None:
        self._folder = practice_folder / FOLDER

    def is_recorded(self, targets: Sequence[Target]) -> bool:
        return self._path(targets).exists()

    def wav(self, targets: Sequence[Target]) -> bytes:
        """Return a WAV file of the words, said with their target stress."""
        if self.is_recorded(targets):
            return self._path(targets).read_bytes()
        return speak_as_wav(espeak_text([_as_targeted(target) for target in targets]))

    def save(self, targets: Sequence[Target], samples: np.ndarray) -> None:
        """Keep 16 kHz samples of the therapist, in place of any earlier ones."""
        save_wav(self._path(targets), samples)

    def delete(self, targets: Sequence[Target]) -> None:
        self._path(targets).unlink(missing_ok=True)

    def _path(self, targets: Sequence[Target]) -> Path:
        """The name holds the sounds and the stress, so REcord is never played for reCORD."""
        sounds = " | ".join(str(_as_targeted(target)) for target in targets)
        spelling = plain_name(" ".join(target.word.key for target in targets))
        return self._folder / f"{spelling}-{hashlib.sha256(sounds.encode()).hexdigest()[:8]}.wav"


def _as_targeted(target: Target) -> Pronunciation:
    """Return the pronunciation whose own stress is nearest the target, with the target's stress."""
    digits = to_digits(target.expected())
    fitting = [
        variant for variant in target.word.pronunciations if len(variant.stress) == len(digits)
    ]
    nearest = max(fitting, key=lambda variant: variant.stress.find("1") == digits.find("1"))
    return replace(nearest, stress=digits)
