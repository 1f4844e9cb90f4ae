"""The aligner that the recipe and scoring share, and the folder that it is stored in."""

import json
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from stress.align import quick
from stress.align.acoustic import STATES, state_scores
from stress.align.alignment import Alignment, Phone
from stress.align.anchors import Piece, pieces
from stress.align.assembly import aligned_words, timed_phones
from stress.align.confidence import confidence, word_evidence
from stress.align.dropped import passes_over_a_syllable
from stress.align.edges import gmm_edges, network_edges
from stress.align.gmm.model import GmmModel
from stress.align.graph import Costs
from stress.align.network import NetworkModel
from stress.align.quick import QuickModel
from stress.align.states import StatePath
from stress.align.viterbi import best_path_of_words, is_running_speech
from stress.errors import LexstressError
from stress.lexicon.dictionary import Word
from stress.sound.recording import Recording

FORMAT = 2
DESCRIPTION = "aligner.json"
_MIDDLE_BEAM = 100.0  # nats; it finds most paths that the first beam loses, and soon
_KINDS: dict[str, type[GmmModel] | type[NetworkModel]] = {"gmm": GmmModel, "network": NetworkModel}


@dataclass(frozen=True)
class Description:
    """aligner.json. A word whose confidence is under `doubt` was probably not said."""

    kind: str
    costs: dict[str, float]
    beams: list[float]
    doubt: float = 0.0
    confidence: dict[str, Any] | None = None
    speakers: list[str] = field(default_factory=list)
    refine: bool = True
    format: int = FORMAT

    def write(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_text(json.dumps(asdict(self)), "utf-8")


class Aligner:
    """An aligner's folder, loaded: it places a text's words and phones in a recording."""

    def __init__(self, folder: Path, description: Description) -> None:
        self.folder = folder
        self.description = description
        self.model = _KINDS[description.kind].load(folder)
        self.min_confidence = description.doubt
        self._costs = Costs(**description.costs)
        self._weights = {k: np.array(v) for k, v in (description.confidence or {}).items()}

    @classmethod
    def load(cls, folder: Path) -> "Aligner":
        try:
            stored = json.loads((folder / DESCRIPTION).read_bytes())
            if stored["format"] > FORMAT:
                raise LexstressError(f"{folder}: made by a later release; upgrade lexstress")
            return cls(folder, Description(**stored))
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise LexstressError(f"{folder}: not an aligner, or damaged") from error

    @property
    def speakers(self) -> list[str]:
        return self.description.speakers

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.model.FILES:
            shutil.copyfile(self.folder / name, folder / name)
        if (self.folder / quick.FOLDER).is_dir():
            (folder / quick.FOLDER).mkdir(exist_ok=True)
            for name in self.model.FILES:
                shutil.copyfile(self.folder / quick.FOLDER / name, folder / quick.FOLDER / name)
        self.description.write(folder)

    def quick_model(self, words: Iterable[Word]) -> QuickModel | None:
        """Return the quick model, if the aligner has one and the words are running speech."""
        return self._quick_model if is_running_speech(words) else None

    def phone_log_likelihoods(self, recording: Recording, words: Sequence[Word] = ()) -> np.ndarray:
        """Return [frames, phones, STATES], as they are heard for a text of these words."""
        if quick_model := self.quick_model(words):
            return state_scores(self.model, quick_model.hearing(recording).log_posteriors)
        return recording.shared(self._phone_log_likelihoods)

    def align(self, recording: Recording, words: Sequence[Word]) -> Alignment:
        """The best fit of the words, however poor: each word's confidence says how good it is.

        Of a long text, the words of a stretch that cannot be fitted at all are left out.
        """
        return self.align_with_evidence(recording, words)[0]

    def align_with_evidence(
        self, recording: Recording, words: Sequence[Word]
    ) -> tuple[Alignment, np.ndarray]:
        """Return `align`'s result, and each aligned word's row of `word_evidence`."""
        if not any(word.pronunciations for word in words):
            raise LexstressError("the text holds no word that can be read as English")
        alignment, evidence = self._fit(recording, words)
        quick_model = self.quick_model(words)
        if quick_model and quick_model.hearing(recording).reconsider(alignment):
            return self._fit(recording, words)
        return alignment, evidence

    def timed_phones(
        self, recording: Recording, path: StatePath, phone_log_likelihoods: np.ndarray
    ) -> list[Phone]:
        """Return a phone for each node of the path, with its vowel edges refined."""
        refine = self.description.refine
        if isinstance(self.model, NetworkModel):
            edges = network_edges(recording, path, phone_log_likelihoods, refine)
        else:
            edges = gmm_edges(recording, path, refine)
        return timed_phones(path, edges, recording.duration)

    @cached_property
    def _quick_model(self) -> QuickModel | None:
        """It is loaded when it is first needed, so that one word does not wait for it."""
        folder = self.folder / quick.FOLDER
        if isinstance(self.model, NetworkModel) and folder.is_dir():
            return QuickModel(folder, self.model)
        return None

    def _fit(self, recording: Recording, words: Sequence[Word]) -> tuple[Alignment, np.ndarray]:
        phone_log_likelihoods = self.phone_log_likelihoods(recording, words)
        paths, problem = [], ""
        for piece in pieces(words, phone_log_likelihoods):
            try:
                paths.append(self._search(recording, words, piece))
            except LexstressError as error:
                problem = str(error)
                paths.append(StatePath.of_other_sound(piece.frames.stop - piece.frames.start))
        path = StatePath.joined(paths)
        if problem and not any(node.place for node in path.nodes):
            raise LexstressError(problem)
        evidence = word_evidence(path, phone_log_likelihoods)
        confidences = (
            confidence(evidence, self._weights) if self._weights else np.ones(len(evidence))
        )
        phones = self.timed_phones(recording, path, phone_log_likelihoods)
        return aligned_words(words, path, phones, confidences), evidence

    def _search(self, recording: Recording, words: Sequence[Word], piece: Piece) -> StatePath:
        scores = self.phone_log_likelihoods(recording, words)[piece.frames]
        own, beams = words[piece.words], self.description.beams
        if sum(bool(word.pronunciations) for word in own) * STATES > len(scores):
            raise LexstressError("the recording is too short for the text")
        if quick_model := self.quick_model(words):
            frames = quick_model.hearing(recording).log_posteriors[piece.frames]
            beams = sorted({*beams, _MIDDLE_BEAM})
        else:
            frames = recording.shared(self.model.frames)[piece.frames]

        def search(costs: Costs) -> StatePath:
            return best_path_of_words(
                own, piece.words.start, costs, self.model, frames, beams, scores
            ).with_whole_vowels()

        is_short = not is_running_speech(words)
        costs = self._costs if is_short else self._costs.for_running_speech()
        try:
            path = search(costs)
        except LexstressError:
            # Speech far from the model's can all pass for other sound. Held to the text, it cannot.
            return search(replace(costs, other_sound=inf))
        if is_short and passes_over_a_syllable(recording, path):
            with suppress(LexstressError):
                return search(replace(costs, dropped_syllable=inf))
        return path

    def _phone_log_likelihoods(self, recording: Recording) -> np.ndarray:
        return state_scores(self.model, recording.shared(self.model.frames))
