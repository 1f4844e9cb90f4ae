"""An edit distance between the phones that were heard and those of every form that is sought.

Its scores are log-odds, in nats: how much likelier the sounds are if the speaker aimed at the form
than if they are any other talk. How long a sound lasts plays no part in it.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from stress.align.acoustic import VOWEL_IDS, is_vowel
from stress.align.free_phones import PAUSE, HeardPhones
from stress.align.spotting.confusions import confusions, talk_frequencies
from stress.align.spotting.forms import Form, phone_table

LONGEST_GAP = 0.9  # seconds of silence inside a word

# What each departure from the form costs.
_LOST_VOWEL, _LOST_CONSONANT, _LOST_WEAK = 3.5, 2.5, 1.5
_EXTRA_VOWEL, _EXTRA_CONSONANT, _SPLIT_PHONE = 4.5, 2.5, 1.2
_GAP_BETWEEN_SYLLABLES, _GAP_IN_SYLLABLE = 0.5, 2.0


def best_ending_at_each(
    heard: HeardPhones, forms: Sequence[Form], start_costs: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, for each heard phone, every form's best score ending there and where that began.

    The table holds the forms end to end, so that a long one costs the others nothing. Cell `n` of
    a form has its best score with `n` phones said.
    """
    phones, lengths = phone_table(forms)
    form_of, said = np.nonzero(np.arange(len(phones) + 1) <= lengths[:, None])
    lost = _costs_of_losing(phones)[said, form_of]
    gap_costs = _costs_of_gaps(forms, len(phones))[said, form_of]
    last_phone = phones[said - 1, form_of]
    nothing_said, all_said = np.flatnonzero(said == 0), np.flatnonzero(said == lengths[form_of])
    # Steps of 1, 2, 4... cells add up to any number, and none may lead from one form into the next.
    steps = [2**power for power in range(len(phones).bit_length())]
    walls = [np.where(said[step:] < step, np.float32(np.inf), np.float32(0)) for step in steps]
    extra_costs = np.where(heard.is_vowel, _EXTRA_VOWEL, _EXTRA_CONSONANT).astype(np.float32)
    table, firsts = np.full(len(said), -np.inf, np.float32), np.zeros(len(said), np.int32)
    sounds = zip(_phone_log_odds(heard), heard.pauses, extra_costs, start_costs, strict=False)
    for index, (log_odds, pause, extra_cost, start_cost) in enumerate(sounds):
        if pause >= PAUSE:
            table -= gap_costs if pause <= LONGEST_GAP else np.inf
        # A word may begin here, even with its first phones lost.
        fresh = -start_cost - lost
        _improve(table, firsts, fresh, index, fresh >= table)
        # The sound is the word's next phone, or else more of the last one or an extra sound.
        fits = log_odds.take(last_phone)
        advanced = table[:-1] + fits[1:]
        table += (fits - _SPLIT_PHONE).clip(-extra_cost, -_SPLIT_PHONE)
        _improve(table[1:], firsts[1:], advanced, firsts[:-1], advanced >= table[1:])
        table[nothing_said] = -np.inf
        # Any phones that follow it may be lost.
        table += lost
        for step, wall in zip(steps, walls, strict=True):
            earlier = table[:-step] - wall
            _improve(table[step:], firsts[step:], earlier, firsts[:-step], earlier > table[step:])
        table -= lost
        yield table[all_said], firsts[all_said]


def _improve(
    scores: np.ndarray,
    firsts: np.ndarray,
    other_scores: np.ndarray,
    other_firsts: np.ndarray | int,
    is_better: np.ndarray,
) -> None:
    """Take the other paths where they are better. Arithmetic is far quicker than `np.where`."""
    firsts += is_better * (other_firsts - firsts)
    np.maximum(scores, other_scores, out=scores)


def _costs_of_losing(phones: np.ndarray) -> np.ndarray:
    """Return [n, forms]: the cost of leaving out the first `n` phones."""
    # Children most often leave out a consonant that is last, or beside another.
    consonant = np.pad(~is_vowel(phones), ((1, 1), (0, 0)), constant_values=((False, True),) * 2)
    weak = consonant[:-2] | consonant[2:]
    costs = np.select([is_vowel(phones), weak], [_LOST_VOWEL, _LOST_WEAK], _LOST_CONSONANT)
    return np.pad(costs.cumsum(axis=0), ((1, 0), (0, 0))).astype(np.float32)


def _costs_of_gaps(forms: Sequence[Form], longest: int) -> np.ndarray:
    """Return [n, forms]: the cost of a pause after `n` phones. One after the last ends the word."""
    costs = np.full((longest + 1, len(forms)), _GAP_IN_SYLLABLE, np.float32)
    for column, form in enumerate(forms):
        *joints, end = accumulate(map(len, form.syllables))
        costs[joints, column], costs[end, column] = _GAP_BETWEEN_SYLLABLES, np.inf
    return costs


def _phone_log_odds(heard: HeardPhones) -> np.ndarray:
    """Return [sounds, phones]: the log-odds that each sound aims at each phone."""
    ratios = (heard.posteriors / talk_frequencies()) @ confusions().T
    # Vowels and consonants take turns in any talk, so doing so is no sign of a word.
    vowel = heard.posteriors[:, VOWEL_IDS].sum(axis=1)
    after_vowel = np.concatenate([[0], vowel[:-1]])
    expected = np.where(heard.pauses[:-1] < PAUSE, 0.6 - 0.45 * after_vowel, 0.2)
    share = talk_frequencies()[VOWEL_IDS].sum()
    in_talk = vowel * expected / share + (1 - vowel) * (1 - expected) / (1 - share)
    return np.log(ratios / in_talk[:, None]).astype(np.float32)
