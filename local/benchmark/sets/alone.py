"""Real words said alone. Each has its main stress in `custom["said"]`, which is also its target."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

from local.benchmark.bench import Bench
from local.benchmark.sets import recorded
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import cmudict_entries


def stress_pairs(bench: Bench) -> list[Utterance]:
    """Return words such as MIpa and miPA, whose weak vowels stay full."""
    return bench.sample(list(_listed(bench, "pairs")))


def ordinary_words(bench: Bench) -> dict[str, list[Utterance]]:
    """Return English words by their source.

    The sources have one speaker or unknown ones, so each recording stands as a speaker in the
    bootstrap.
    """
    sources = {
        "wake words": list(_listed(bench, "wake")),
        "nouns and verbs": list(_listed(bench, "noun_verb")),
        "held-out Wiktionary words": [
            word for word in _listed(bench, "wiktionary") if recorded.is_held_out(word.text)
        ],
    }
    for keyword in recorded.keywords_of(bench):
        said = recorded.keywords(bench, keyword)
        sources[f'"{keyword}"'] = [with_target(word, word.custom["said"][0]) for word in said]
    return {
        source: [replace(word, speaker=word.id) for word in bench.sample(words)]
        for source, words in sources.items()
    }


def pooled(sources: dict[str, list[Utterance]]) -> list[Utterance]:
    return [word for words in sources.values() for word in words]


def with_target(word: Utterance, pattern: str) -> Utterance:
    """Return the word to be scored against another pattern. What was said stays."""
    return replace(word, custom=word.custom | {"pattern": pattern})


def under_another_target(words: Iterable[Utterance]) -> list[Utterance]:
    """Return each word with its target's main stress on a syllable beside the true one."""
    others = []
    for word in words:
        said = word.custom["said"][0]
        main = said.index("S")
        beside = [place for place in (main - 1, main + 1) if 0 <= place < len(said)]
        moved = beside[zlib.crc32(word.id.encode()) % len(beside)]
        others.append(with_target(word, ("W" * moved + "S").ljust(len(said), "W")))
    return others


def _listed(bench: Bench, name: str) -> Iterator[Utterance]:
    folder = bench.corpora / "words" / name
    for row in recorded.word_rows(folder):
        audio = folder / row["audio"]
        # The list gives "amelia" four syllables and the dictionary three. A target on a syllable
        # that is never aligned would be refused, and so never pass by mistake.
        counts = [len(variant.stress) for variant in cmudict_entries(row["text"].lower())]
        said = row["said"][: max(counts, default=None)]
        custom = {"said": [said], "pattern": said, "phones": row["phones"]}
        yield Utterance(f"{name}-{audio.stem}", row["speaker"], audio, row["text"], custom=custom)
