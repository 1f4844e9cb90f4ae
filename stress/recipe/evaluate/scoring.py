"""Running models on a corpus's test sets and folds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from stress.classify.measured import FeatureClassifier
from stress.classify.model import Model
from stress.corpus.utterances import Utterance, in_shards, read_utterances
from stress.errors import LexstressError
from stress.recipe.data.syllable_table import LABELS, SyllableTable
from stress.recipe.evaluate.baselines import NoAudio
from stress.recipe.evaluate.predictions import syllable_probabilities
from stress.recipe.evaluate.results import Part, namesakes
from stress.recipe.steps.catalogue import FEATURES, MODELS, SHIPPED, model_path
from stress.recipe.steps.context import Context, advice
from stress.recipe.steps.make_features import SyllableSource
from stress.recipe.training.repeats import fold_splits

CROSS_VALIDATION = "cross_validation"


@dataclass
class Scoring:
    """Runs models on test sets, and gathers what a reader must know of them."""

    context: Context
    settings: dict[str, Any]
    data: Path
    features: Path
    source: SyllableSource
    models: dict[str, Any] = field(default_factory=dict)  # how each was made, by its folder's name
    _notes: list[str] = field(default_factory=list)
    _known_to_aligner: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.table = SyllableTable.read(self.features / LABELS)

    def own_sets(
        self, trained: list[tuple[str, Path]], outside: list[Path]
    ) -> dict[str, list[Part]]:
        """Score the corpus's test sets or, if no model was trained on it, all of its sets."""
        table, others = self.table, self._load_outside(outside, [name for name, _ in trained])
        tested = table.held_out if trained else np.ones(len(table), bool)
        if not tested.any():
            raise LexstressError(f"{self.data}: holds no test set to score")
        for name, model in others.items():
            known = model.speakers & set(table.speaker[tested])
            tested = tested & np.array([speaker not in known for speaker in table.speaker])
            if not tested.any():
                raise LexstressError(f"{model.folder}: was trained on every speaker to be scored")
            if known:
                self._notes.append(f"{len(known)} speakers are left out, as they trained {name}.")
            own_ids = {speaker.partition("-")[2] for speaker in set(table.speaker[tested])}
            self._notes += namesakes(own_ids, model.speakers)
        if "train" in table.split[tested]:
            self._notes.append(
                "No model was trained on this corpus, so every set is scored. The baselines are "
                "counted on `train`, which flatters them there."
            )
        parts = self._score(table, tested, trained, others)
        return {split: [part] for split, part in parts.items()}

    def fold(self, fold: int, trained: list[tuple[str, Path]]) -> Part:
        """Score one fold's test speakers with the models that were trained without them."""
        speakers = {utterance.speaker for utterance in read_utterances(self.data)}
        table = self.table.with_splits(fold_splits(speakers, fold, self.settings))
        return self._score(table, table.held_out, trained, {}, fold)["test"]

    def notes(self) -> list[str]:
        """Return what a reader needs to know of the way that the sets were scored."""
        notes, repeated = list(self._notes), self.settings["repeats"]
        if self.settings["balance"]["enabled"]:
            notes.append(
                "Pairs of syllables are drawn in the proportions of the setting `balance`."
            )
        if any(".fold" in name for name in self.models):
            notes.append(
                f"`{CROSS_VALIDATION}` pools {repeated['folds']} folds. Every speaker is "
                "tested in one, by classifiers that were trained on the others."
            )
        if any(".seed" in name for name in self.models):
            notes.append(
                f"Each method was trained with {repeated['seeds']} seeds. Accuracy is their mean, "
                "its interval draws seeds as well as speakers, and confusions are summed. A "
                "difference's p takes these seeds as given, so read it with its interval."
            )
        if self._known_to_aligner:
            notes.append(
                f"The models' aligner was trained on {len(self._known_to_aligner)} of the tested "
                "speakers, though with no stress labels. Their classifiers met none of them."
            )
        return notes

    def _load_outside(self, folders: list[Path], taken: list[str]) -> dict[str, Model]:
        """Load models that this run did not train, each under a name of its own."""
        loaded: dict[str, Model] = {}
        for folder in dict.fromkeys(map(Path.resolve, folders)):
            name = SHIPPED if folder == model_path(SHIPPED).resolve() else folder.name
            name = str(folder) if name in (*taken, *loaded) else name
            loaded[name] = Model.load(folder, for_trials=False)
            if loaded[name].words is None:
                self._notes.append(f"{name} records no words, so it has no row for new words.")
        return loaded

    def _score(
        self,
        table: SyllableTable,
        tested: np.ndarray,
        trained: list[tuple[str, Path]],
        others: Mapping[str, Model],
        fold: int | None = None,
    ) -> dict[str, Part]:
        own = [(name, Model.load(folder, for_trials=False)) for name, folder in trained]
        speakers = set(table.speaker[tested])
        for _, model in own:
            if shared := model.classifier_speakers & speakers:
                cause = f"was trained on test speaker {min(shared)}; {advice(MODELS.made_in)}"
                raise LexstressError(f"{model.folder}: {cause}")
            self._known_to_aligner |= model.speakers & speakers
        everyone = [*own, *others.items()]
        # A word is new only if it is new to every model, so that all rows count the same words.
        known_words = frozenset[str]().union(*(model.words or () for _, model in everyone))
        no_audio = NoAudio(table)
        rows = {
            s: np.flatnonzero(tested & (table.split == s)) for s in sorted(set(table.split[tested]))
        }
        parts = {
            s: Part(table[r], no_audio, known_words, self.settings, fold) for s, r in rows.items()
        }
        for name, model in everyone:
            matrices = None
            if name not in others and isinstance(model.classifier, FeatureClassifier):
                matrices = table.read_features(self.features / model.settings["features"], tested)
                probabilities = syllable_probabilities(model.classifier, table, matrices)
            else:
                probabilities = self._from_audio(model, tested)
            for split, own_rows in rows.items():
                own_features = None if matrices is None else matrices.take(own_rows)
                parts[split].add(name, model, probabilities[own_rows], own_features)
            made = {"seed": model.seed, "version": model.version, "settings": model.settings}
            self.models[name if name in others else model.folder.name] = made
        return parts

    def _from_audio(self, model: Model, tested: np.ndarray) -> np.ndarray:
        """Return `hear`'s answers for a model whose features stage 5 does not hold."""
        table, wanted = self.table, set(self.table.utterance[tested])
        # Utterances come in the table's order.
        shards = in_shards(one for one in read_utterances(self.data) if one.id in wanted)
        tasks = [(model.folder.absolute(), self.source, shard) for shard in shards]
        found = np.vstack([np.empty((0, 3)), *self.context.jobs.map(model.name, _hear, tasks)])
        if len(found) != np.sum(tested & table.aligned):
            cause = f"its syllables are not those of {self.source.ali}; {advice(FEATURES.made_in)}"
            raise LexstressError(f"{self.features / LABELS}: {cause}")
        probabilities = np.full((len(table), 3), np.nan, np.float32)
        probabilities[tested & table.aligned] = found
        return probabilities


def _hear(task: tuple[Path, SyllableSource, list[Utterance]]) -> np.ndarray:
    folder, source, shard = task
    model = Model.load(folder, for_trials=False)
    return np.vstack([model.hear(u.recording(), found) for u, found in source.alignments(shard)])
