"""kalpy and kaldifst each bring their own OpenFst, and a process that loads both hangs.

So GMM training, in a step of its own, uses kalpy alone, and everything else uses kaldifst alone.
"""

import sys


def claim(module: str) -> None:
    """Call before importing `_kalpy` or `kaldifst`, to fail at once instead."""
    (other,) = {"_kalpy", "kaldifst"} - {module}
    if other in sys.modules:
        raise ImportError(f"{module} cannot share a process with {other}")
