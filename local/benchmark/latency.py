"""The time for one word, once the model is loaded."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from local.benchmark.bench import Bench
from local.benchmark.commands import model_option, serving
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.score.scorer import Scorer


def by_api(bench: Bench, words: Sequence[Utterance]) -> list[float]:
    """Return the seconds that `Scorer.score` takes for each word."""
    scorer = Scorer(bench.model)
    return _times(lambda word: scorer.score(word.audio, word.text), words)


def by_server(bench: Bench, words: Sequence[Utterance], scratch: Path) -> list[float]:
    """From the upload to the whole answer, on a server started here."""
    with (
        serving("serve", "--out", scratch / "practice", *model_option(bench)) as (address, _),
        closing(HTTPConnection(address, timeout=60)) as connection,
    ):
        return _times(lambda word: _post(connection, word), words)


def _post(connection: HTTPConnection, word: Utterance) -> None:
    path = f"/api/score?{urlencode({'text': word.text})}"
    connection.request("POST", path, word.audio.read_bytes(), {"Content-Type": "audio/wav"})
    answer = connection.getresponse()
    body = answer.read()
    if answer.status != 200:
        raise LexstressError(f"lexstress serve refused {word.audio}: {body.decode()}")


def _times(call: Callable[[Utterance], object], words: Sequence[Utterance]) -> list[float]:
    """The first word warms up, and is not counted."""
    seconds = []
    for word in words:
        started = time.perf_counter()
        call(word)
        seconds.append(time.perf_counter() - started)
    return seconds[1:]
