"""Speech that departs from the prompt, words said alone, and knowing when alignment failed."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from local.benchmark import experts, recovery
from local.benchmark.bench import Bench
from local.benchmark.contact_sheet import draw_contact_sheet
from local.benchmark.listeners import HeardWord, Hearings, joined, polysyllables, save_rows
from local.benchmark.report import Table, rate, rate_cells
from local.benchmark.scoring import ScoredUtterance, score_all
from local.benchmark.sets import alone, copies, edited, not_said, recorded, syllables
from local.benchmark.sets.lone_words import SOURCES
from local.benchmark.steadiness import steadiness_table
from local.benchmark.verdicts import add_verdicts, verdict_table
from stress.corpus.utterances import Utterance
from stress.recipe.evaluate.markdown import percent

PARTS = ("syllables", "steadiness", "edits", "keywords", "not-said", "said")
_HEADER = ["n", "Share, %", "Interval", "Target, %"]
_DRAWN = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "keywords also draws a contact sheet of spectrograms beside the tables."


def measure(bench: Bench, args: argparse.Namespace) -> Iterator[Table]:
    scorer = _Scoring(bench, args.out / f"robustness_words.{bench.split}")
    if "syllables" in args.only:
        yield from _syllables(bench, scorer)
    if "steadiness" in args.only:
        scored = {kind: scorer(kind, own, True) for kind, own in copies.copies(bench).items()}
        yield steadiness_table(scored.pop(copies.ORIGINAL), scored)
    if "edits" in args.only:
        yield _edits(bench, scorer)
    if "keywords" in args.only:
        yield _keywords(bench, scorer, args.out)
    table = Table("Unscorable trials", ["Trials", *_HEADER])
    if "not-said" in args.only:
        _add_not_said(table, bench, scorer)
    if "said" in args.only:
        _add_said(table, bench, scorer)
    if table.rows:
        yield table


class _Scoring:
    """Scores a named set once, and saves its rows."""

    def __init__(self, bench: Bench, rows_to: Path) -> None:
        self._bench, self._rows_to = bench, rows_to
        self._trials: dict[str, list[ScoredUtterance]] = {}

    def __call__(
        self, name: str, utterances: Sequence[Utterance], measured: bool = False
    ) -> list[ScoredUtterance]:
        if name not in self._trials:
            trials = self._trials[name] = score_all(self._bench, utterances, measured)
            words = [
                HeardWord(t.utterance, word, None, tuple(s.p_strong for s in word.syllables))
                for t in trials
                for word in t.words
            ]
            save_rows(self._rows_to, name, {"model": words})
        return self._trials[name]


def _syllables(bench: Bench, score: _Scoring) -> Iterator[Table]:
    verdicts = verdict_table(
        "Dropped and added syllables", "Real words, edited at PocketSphinx's syllable boundaries."
    )
    places = Table("The dropped syllable is the one named", ["Words", *_HEADER])
    either = ("dropped", "added")

    def heard(name: str, utterances: Sequence[Utterance]) -> Hearings:
        return {"lexstress": list(polysyllables(score(name, utterances)))}

    for source in SOURCES:
        edits = syllables.syllable_edits(bench, source)
        of = {kind: heard(f"{kind}, {source}", own) for kind, own in edits.items()}
        cuts = [kind for kind in syllables.CUTS if kind in of]
        all_cuts = joined(of[kind] for kind in cuts)
        add_verdicts(
            verdicts, f"A weak syllable cut, {source}", all_cuts, ["dropped"], "90 or more"
        )
        for kind in cuts:
            name = f"{kind}, {source}"
            add_verdicts(verdicts, f"Of those, {name}", of[kind], ["dropped"])
            named = [(trial, recovery.drop_reported(trial)) for trial in score(name, edits[kind])]
            _add(places, [name], named, "")
        rows = [
            (syllables.SAID_TWICE, ("added",), "85 or more"),
            (edited.UNEDITED, either, "1 or less"),
            (edited.FALSE_START, either, ""),
        ]
        for kind, counted, target in rows:
            name = f"{kind.capitalize()}, {source}"
            add_verdicts(verdicts, name, of.get(kind, {}), counted, target)
    whole = alone.pooled(alone.ordinary_words(bench)) + alone.stress_pairs(bench)
    name = "Whole words said alone, as recorded"
    add_verdicts(verdicts, name, heard(name, whole), either, "1 or less")
    yield from (verdicts, places)


def _edits(bench: Bench, score: _Scoring) -> Table:
    sets = {kind: score(kind, own, True) for kind, own in edited.edited_words(bench).items()}
    controls = {trial.utterance.id: trial for trial in sets.get(edited.NOT_STRETCHED, [])}
    outcomes: list[tuple[str, str, Callable[[ScoredUtterance], bool]]] = [
        (edited.UNEDITED, "scored, with its vowels in place", recovery.vowels_in_place),
        (edited.UNEDITED, "no false gap", lambda t: not t.measures.segregated),
        (edited.GAP, "150 ms measured to within 30 ms", recovery.gap_measured),
        (edited.GAP_AT_STOP, "150 ms measured to within 30 ms", recovery.gap_measured),
        (
            edited.STRETCHED,
            "200 ms more measured to within 30 ms",
            lambda t: recovery.stretch_measured(t, controls[t.utterance.id]),
        ),
        (edited.FALSE_START, "scored, with its vowels in place", recovery.vowels_in_place),
        (edited.NO_FINAL_R, "scored", recovery.scorable),
        (edited.NO_FINAL_R, "scored, and aligned with no r", recovery.r_left_out),
    ]
    table = Table("Edited real words", ["Edit", "Outcome", *_HEADER[:-1], "Unscorable, %"], 2)
    for kind, outcome, holds in outcomes:
        if not (trials := sets.get(kind)):
            continue  # A small sample may have no word for an edit.
        refused = sum(not recovery.scorable(trial) for trial in trials) / len(trials)
        _add(table, [kind, outcome], [(t, holds(t)) for t in trials], percent(refused))
    return table


def _keywords(bench: Bench, score: _Scoring, out: Path) -> Table:
    table = Table("Words said alone, aligned with plausible vowels", ["Word", *_HEADER])
    for word in recorded.keywords_of(bench):
        trials = score(word, recorded.keywords(bench, word))
        judged = [(t, recovery.implausible(t.words[0], t.utterance.recording())) for t in trials]
        _add(table, [word], [(trial, not fault) for trial, fault in judged], "99 or more")
        worst_first = sorted(judged, key=lambda pair: not pair[1])
        draw_contact_sheet(worst_first[:_DRAWN], out / f"{word}.png")
    table.note = "WORD.png, beside these tables, shows the failures first and then the others."
    return table


def _cut_out(bench: Bench) -> list[Utterance]:
    return syllables.syllable_edits(bench, "cut from sentences")[edited.UNEDITED]


def _add_not_said(table: Table, bench: Bench, score: _Scoring) -> None:
    sources = {
        "said alone": alone.pooled(alone.ordinary_words(bench)),
        "cut from a sentence": _cut_out(bench),
    }
    for source, said in sources.items():
        prompts = [*not_said.EVERYDAY_WORDS, *(utterance.text for utterance in said)]
        for likeness, same_pattern in {"with the same": True, "with any": False}.items():
            name = f"Another word {likeness} stress pattern, {source}"
            others = not_said.under_other_prompts(said, prompts, same_pattern)
            _add_unscorable(table, name, score(name, others), "95 or more")
    for kind, utterances in not_said.no_speech(bench).items():
        _add_unscorable(table, f"Only {kind}", score(kind, utterances), "100")


def _add_said(table: Table, bench: Bench, score: _Scoring) -> None:
    natives = score("natives", recorded.natives(bench))
    _add_unscorable(table, "Native words in sentences", natives, "2 or less")
    _add_words(table, "Of those, polysyllabic", list(polysyllables(natives)), "2 or less")
    cut_out = score("cut out", _cut_out(bench))
    _add_unscorable(table, "Native words, cut out", cut_out, "2 or less")
    for word in recorded.keywords_of(bench):
        said = score(word, recorded.keywords(bench, word))
        _add_unscorable(table, f'"{word}" said alone', said, "2 or less")
    learners = score("learners", recorded.learners(bench))
    passed = list(filter(experts.passed_by_all, polysyllables(learners)))
    _add_words(table, "Learners' polysyllables whose stress all five passed", passed, "5 or less")
    _add_words(table, "Of those, children's", list(filter(experts.by_a_child, passed)), "5 or less")
    flawless = [
        (trial, word.verdict == "unscorable")
        for trial in learners
        for word in trial.words
        if min(trial.utterance.custom["expert_accuracy"][word.index]) == experts.FULL_MARKS
    ]
    _add(table, ["Learners' words whose sounds all five passed"], flawless, "5 or less")


def _add_unscorable(
    table: Table, name: str, trials: Sequence[ScoredUtterance], target: str
) -> None:
    cases = [(trial, word.verdict == "unscorable") for trial in trials for word in trial.words]
    _add(table, [name], cases, target)


def _add_words(table: Table, name: str, words: Sequence[HeardWord], target: str) -> None:
    _add(table, [name], [(word, word.result.verdict == "unscorable") for word in words], target)


def _add(
    table: Table,
    labels: list[str],
    cases: Sequence[tuple[ScoredUtterance | HeardWord, bool]],
    last: str,
) -> None:
    got = rate([holds for _, holds in cases], [case.utterance.speaker for case, _ in cases])
    table.add([*labels, *rate_cells(got), last], got)
