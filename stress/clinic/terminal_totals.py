"""A sheet's totals as plain text, for the terminal."""

from collections.abc import Iterator, Sequence

from stress.clinic.outcome import Outcome, has_pattern
from stress.clinic.statistics import ERROR_KINDS, percent_text
from stress.clinic.summary import Group, by_speaker, by_target
from stress.clinic.terminal import Row, in_columns, printable
from stress.sheet.understood import listed

_MOST_CHILDREN = 12  # for more, summary.csv is the better place


def describe_batch(outcomes: Sequence[Outcome]) -> str:
    """Return the totals by type of target and by child. They follow the ear where there is one."""
    groups = by_target(outcomes)
    total, children = groups["all"], by_speaker(outcomes)
    kinds = [k for k in ERROR_KINDS if k in ("equal", "misplaced") or getattr(total.tally, k)]
    header = ("correct", "95% interval", "n", *kinds, "unscorable", "by ear", "smooth")
    rows: list[Row] = [("target", *header)]
    rows += [(target, *_totals(group, kinds)) for target, group in groups.items()]
    if 1 < len(children) <= _MOST_CHILDREN:
        rows += [[""] * len(rows[0]), ("child", *header)]
        for child, own in children.items():
            rows.append((child or "not named", *_totals(by_target(own)["all"], kinds)))
    return "\n\n".join(filter(None, [in_columns(rows), "\n".join(_footnotes(outcomes, total))]))


def _totals(group: Group, kinds: Sequence[str]) -> Row:
    tally = group.tally
    low, high = map(percent_text, tally.interval or (None, None))
    counts = (tally.scorable, *(getattr(tally, kind) for kind in kinds), tally.unscorable)
    return (
        percent_text(tally.percent),
        f"{low[:-1]}-{high}" if high else "",
        *map(str, (*counts, group.by_ear)),
        percent_text(group.smooth.percent),
    )


def _footnotes(outcomes: Sequence[Outcome], total: Group) -> Iterator[str]:
    if total.by_ear:
        yield f"Judged by ear, which has the last word: {total.by_ear} of {len(total.words)}."
    if (share := total.all_three).n:
        percent = percent_text(share.percent)
        yield f"Sounds, beats and smoothness all right: {percent} ({share.count} of {share.n})."
    if corrected := sum(word.corrected for outcome in outcomes for word in outcome.words):
        yield f"Words scored with your corrected boundaries: {corrected}"
    if unused := [outcome.trial.row for outcome in outcomes if _has_unused_rating(outcome)]:
        trials = listed(map(str, unused))
        yield f"A rater's pattern does not fit the words, and was not used, in trial {trials}."
    # One mistake, such as a wrong folder, often lies behind them all.
    for outcome in outcomes:
        for word in outcome.targets:
            if word.final == "unscorable" and not word.by_ear:
                where = f"The first unscorable word, in trial {outcome.trial.row}"
                yield printable(f"{where}: {word.result.reason}")
                return


def _has_unused_rating(outcome: Outcome) -> bool:
    if not outcome.trial.ratings:
        return False
    judged = [word for word in outcome.targets if has_pattern(word.result)]
    return any(len(outcome.ratings_of(word)) < len(outcome.trial.ratings) for word in judged)
