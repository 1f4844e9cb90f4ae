"""The sets that are scored as they were recorded."""

import csv
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from local.benchmark.bench import Bench
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.files import read_text
from stress.lexicon.dictionary import Lexicon, Word
from stress.lexicon.spelling import lexicon_key
from stress.recipe.data.labels import dictionary_label

HOMOGRAPH_LABELS = Path(__file__).with_name("homographs.tsv")
_KEYWORDS = {"dev": "computer", "test": "jarvis"}
_COLUMNS = ("utt", "word_index", "word", "pattern")


def natives(bench: Bench) -> list[Utterance]:
    """test-clean, or LibriSpeech's development speakers."""
    return _as_listed(bench.sample([u for u in bench.librispeech if u.split == bench.split]))


def learners(bench: Bench) -> list[Utterance]:
    """`said` is the dictionary's pattern, which `expert_stress` may dispute."""
    return _as_listed(bench.sample([u for u in bench.speechocean if u.split == bench.split]))


def keywords_of(bench: Bench) -> list[str]:
    """The split's word. The final figures show the development word too."""
    return list(dict.fromkeys([_KEYWORDS[bench.split], _KEYWORDS["dev"]]))


def keywords(bench: Bench, word: str = "") -> list[Utterance]:
    """The speakers are not known, so each recording counts as one."""
    word = word or _KEYWORDS[bench.split]
    files = sorted((bench.corpora / "keywords" / word).glob("*.wav"))
    if not files:
        raise LexstressError(f"{bench.corpora / 'keywords' / word}: holds no .wav file")
    said = [Utterance(f"{word}-{path.stem}", f"{word}-{path.stem}", path, word) for path in files]
    return _as_listed(bench.sample(said))


def homographs(bench: Bench, listing: Path) -> list[Utterance]:
    """Return the held-out sentences in a file of labels, with `said` for the homographs alone."""
    in_corpus = {u.source_id: u for u in bench.librispeech}
    said: dict[str, list[str | None]] = {}
    rows = csv.DictReader(read_text(listing).split("\n"), delimiter="\t", restval="")
    rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
    for row in rows:
        name, index, word, pattern = cells = [row.get(column, "").strip() for column in _COLUMNS]
        if not any(cells):
            continue
        try:
            tokens = in_corpus[name].text.split()
            listed = lexicon_key(tokens[int(index)]) == lexicon_key(word)
        except (ValueError, LookupError):
            listed = False
        if not listed or pattern.upper() not in ("SW", "WS"):
            raise LexstressError(
                f"{listing}: line {rows.line_num}: expected a LibriSpeech utterance, "
                "the index of one of its words, that word, and SW or WS"
            )
        said.setdefault(name, [None] * len(tokens))[int(index)] = pattern.upper()
    if not said:
        raise LexstressError(f"{listing}: no rows under a tab-separated {', '.join(_COLUMNS)}")
    splits = (bench.split, f"{bench.split}_clean100")
    held_out = [name for name in sorted(said) if in_corpus[name].split in splits]
    return bench.sample([labelled(in_corpus[name], said[name]) for name in held_out])


def training_words(bench: Bench) -> set[str]:
    """Return the words of the training sentences, and of the training words said alone."""
    rows = word_rows(bench.corpora / "words/wiktionary")
    tokens = {row["text"] for row in rows if not is_held_out(row["text"])}
    tokens.update(token for utterance in bench.training for token in utterance.text.split())
    return set(map(lexicon_key, tokens))


def word_rows(folder: Path) -> list[dict[str, str]]:
    """Return the rows of the list of words said alone in one of the folders of words/."""
    return list(csv.DictReader(read_text(folder / "trials.csv").splitlines()))


def is_held_out(word: str) -> bool:
    """Whether a Wiktionary word is in the tenth that no model may be trained on."""
    return zlib.crc32(word.lower().encode()) % 10 == 0


def labelled(utterance: Utterance, patterns: Sequence[str | None]) -> Utterance:
    """Return the utterance with a pattern, or None, as what was said for each word."""
    return replace(utterance, custom=utterance.custom | {"said": list(patterns)})


def _as_listed(utterances: Iterable[Utterance]) -> list[Utterance]:
    lexicon = Lexicon()
    return [labelled(u, list(map(_pattern, lexicon.words(u.text)))) for u in utterances]


def _pattern(word: Word) -> str | None:
    return word.pronunciations[0].pattern if dictionary_label(word) else None
