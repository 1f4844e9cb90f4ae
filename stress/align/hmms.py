"""The HMMs that take the place of a graph's nodes, and the scores of the two stand-ins."""

from typing import NamedTuple

import numpy as np

from stress.align.acoustic import SILENCE_ID, VOWEL_IDS, AcousticModel
from stress.align.graph import Costs, PhoneGraph
from stress.align.word_graph import ANY_VOWEL, OTHER_SOUND


class Hmms(NamedTuple):
    """A graph of HMMs. Its last three fields are `Arcs`, between HMMs."""

    nodes: np.ndarray  # the node of the phone graph that each HMM stands for
    pdfs: np.ndarray  # [HMMs, states]; -1 for a stand-in, which has no pdf of its own
    sources: np.ndarray
    targets: np.ndarray
    costs: np.ndarray

    @classmethod
    def one_for_each_node(cls, graph: PhoneGraph, model: AcousticModel) -> "Hmms":
        units, phones = graph.units, graph.phones
        return cls(np.arange(len(units)), unit_pdfs(model, phones, units, phones), *graph.arcs)


def unit_pdfs(
    model: AcousticModel, lefts: np.ndarray, units: np.ndarray, rights: np.ndarray
) -> np.ndarray:
    """Return [units, states]: each unit's pdfs between its neighbours, or -1 for a stand-in."""
    pdfs = model.pdfs(lefts, np.where(units < ANY_VOWEL, units, SILENCE_ID), rights)
    pdfs[units >= ANY_VOWEL] = -1
    return pdfs


def with_stand_ins(phone_log_likelihoods: np.ndarray, costs: Costs) -> np.ndarray:
    """Return [frames, columns]: every phone's states, any vowel's states, and any other sound.

    The scores are [frames, phones, states]. A stand-in gets the best of those that it stands for.
    """
    by_state = np.ascontiguousarray(phone_log_likelihoods.transpose(1, 2, 0))
    vowel = by_state[VOWEL_IDS].max(axis=0) - np.float32(costs.other_vowel_per_frame)
    other = by_state.max(axis=(0, 1)) - np.float32(costs.other_sound_per_frame)
    return np.hstack([phone_log_likelihoods.reshape(len(other), -1), vowel.T, other[:, None]])


def free_columns(units: np.ndarray, states: int) -> np.ndarray:
    """Return [units, states]: the column of `with_stand_ins` that scores each state."""
    return np.minimum(units[:, None] * states + np.arange(states), OTHER_SOUND * states)
