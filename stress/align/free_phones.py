"""The phones that are heard with no text to guide the search."""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, VOWEL_IDS, ContextFree, is_vowel
from stress.align.graph import NO_WORD, Arcs, Costs, PhoneGraph
from stress.align.states import StatePath
from stress.align.viterbi import Search
from stress.align.word_graph import Node
from stress.lexicon.phones import PHONES
from stress.sound.spectrum import STEP

PAUSE = 0.15  # seconds of silence that set a word apart
_VOWEL_COST, _OTHER_COST = 2.0, 1.0  # nats, for entering a phone
_BEAMS = (10.0, 100.0)


@dataclass(frozen=True)
class HeardPhones:
    """Speech sounds in time order, with no silences. All but `frames` have a row for each sound."""

    starts: np.ndarray  # seconds
    ends: np.ndarray
    posteriors: np.ndarray  # [sounds, PHONES]: the chance that the sound is each phone
    frames: np.ndarray  # [frames, PHONES, STATES]: log-posteriors for each 10 ms of the sounds

    @classmethod
    def of(cls, phone_log_likelihoods: np.ndarray, offset: float = 0.0) -> "HeardPhones":
        """Decode [frames, phones, STATES] scores whose first frame is at `offset` seconds."""
        path = free_path(phone_log_likelihoods)
        lengths = path.lengths
        firsts, spoken = path.edges[:-1], path.phones != SILENCE_ID
        chances = np.exp(
            phone_log_likelihoods - phone_log_likelihoods.max(axis=(1, 2), keepdims=True)
        )
        chances[:, SILENCE_ID] /= STATES  # each of its states has the score of the whole
        chances /= chances.sum(axis=(1, 2), keepdims=True)
        sums = np.add.reduceat(chances @ np.ones(STATES, np.float32), firsts)
        starts = offset + firsts[spoken] * STEP
        return cls(
            starts,
            starts + lengths[spoken] * STEP,
            (sums / lengths[:, None])[spoken].astype(np.float32),
            np.log(chances[spoken.repeat(lengths)] + 1e-9).astype(np.float16),
        )

    @classmethod
    def joined(cls, parts: list["HeardPhones"]) -> "HeardPhones":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def frame_edges(self) -> np.ndarray:
        """Each sound's first row of `frames`, and then their number."""
        return np.append(0, np.rint((self.ends - self.starts) / STEP).astype(int).cumsum())

    @property
    def is_vowel(self) -> np.ndarray:
        return self.posteriors[:, VOWEL_IDS].sum(axis=1) > 0.5

    @property
    def pauses(self) -> np.ndarray:
        """Seconds of silence before each sound and after the last. The outer two are infinite."""
        return np.append(self.starts, np.inf) - np.append(-np.inf, self.ends)


def free_path(phone_log_likelihoods: np.ndarray) -> StatePath:
    """Return the best run of any phones through [frames, phones, STATES] scores."""
    return _phone_loop().best_path(phone_log_likelihoods, _BEAMS)


@cache
def _phone_loop() -> Search:
    phones = np.arange(len(PHONES))
    # Any phone may follow any other, and may start or end the path.
    sources, targets = np.nonzero(~np.eye(len(phones) + 1, dtype=bool))
    entry_costs = np.append(np.where(is_vowel(phones), _VOWEL_COST, _OTHER_COST), 0)
    nodes = [Node(phone, phone, None) for phone in phones.tolist()]
    arcs = Arcs(sources, targets, entry_costs[targets])
    graph = PhoneGraph(Costs(), nodes, phones, phones, np.full(len(nodes), NO_WORD), arcs)
    return Search(graph, ContextFree())
