"""The time for one word, once the model is loaded.

With a `checkout`, it is that one's code and shipped model that are timed.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from local.benchmark.bench import Bench
from local.benchmark.commands import model_option, serving
from local.benchmark.processes import from_checkout
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError

# A user's program. Its arguments are the model, if any, and then each word's file and text.
_BY_API = """
import sys, time
from stress import Scorer

scorer = Scorer(sys.argv[1] or None)
for audio, text in zip(sys.argv[2::2], sys.argv[3::2]):
    started = time.perf_counter()
    scorer.score(audio, text)
    print(time.perf_counter() - started)
"""


def by_api(bench: Bench, words: Sequence[Utterance], checkout: Path | None = None) -> list[float]:
    """Return the seconds that `Scorer.score` takes for each word."""
    model = "" if checkout else bench.model or ""
    said = [part for word in words for part in (word.audio, word.text)]
    command, environment = [sys.executable, "-c", _BY_API, model, *said], from_checkout(checkout)
    printed = subprocess.check_output(list(map(str, command)), env=os.environ | environment)
    return list(map(float, printed.split()))


def by_server(
    bench: Bench, words: Sequence[Utterance], out: Path, checkout: Path | None = None
) -> list[float]:
    """Return the seconds from each word's upload to the whole answer, on a server started here."""
    options = ["--out", out, *([] if checkout else model_option(bench))]
    with (
        serving("serve", *options, checkout=checkout) as (address, _),
        closing(HTTPConnection(address, timeout=60)) as connection,
    ):
        return [_time_upload(connection, word) for word in words]


def _time_upload(connection: HTTPConnection, word: Utterance) -> float:
    path, started = f"/api/score?{urlencode({'text': word.text})}", time.perf_counter()
    connection.request("POST", path, word.audio.read_bytes(), {"Content-Type": "audio/wav"})
    answer = connection.getresponse()
    body = answer.read()
    if answer.status != 200:
        raise LexstressError(f"lexstress serve refused {word.audio}: {body.decode()}")
    return time.perf_counter() - started
