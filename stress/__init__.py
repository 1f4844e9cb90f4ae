"""lexstress hears which syllables a speaker stressed.

>>> from stress import Scorer
>>> Scorer().score("banana.wav", "banana").words[0].heard
'WSW'
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stress.errors import LexstressError
    from stress.score.result import Result, SyllableResult, WordResult
    from stress.score.scorer import Scorer

# onnxruntime's wheels report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["LexstressError", "Result", "Scorer", "SyllableResult", "WordResult"]
_HOMES = {"LexstressError": "stress.errors", "Scorer": "stress.score.scorer"}


def __getattr__(name: str) -> Any:
    # On demand, so that the command can limit threads before NumPy loads, and start quickly.
    if name not in __all__:
        raise AttributeError(f"module 'stress' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "stress.score.result")), name)
