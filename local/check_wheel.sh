#!/usr/bin/env bash
# local/check_wheel.sh [PYTHON_VERSION...]
# Builds the wheel, installs it outside the checkout with the newest releases of what it needs, and
# uses it as the docs say. By default it tries the oldest and the newest Python that we support.
# If LEXSTRESS_CORPORA is set, the wheel also scores real speech, from its keywords/.
set -euo pipefail
[[ ${1-} != -* ]] || { echo "usage: $0 [PYTHON_VERSION...]" >&2; exit 2; }
# shellcheck source=../path.sh
. "$(dirname "$0")/../path.sh"

(($#)) || set -- 3.11 3.14
keywords=${LEXSTRESS_CORPORA:+$(realpath "$LEXSTRESS_CORPORA/keywords")}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python -m pip wheel --quiet --no-deps --no-build-isolation "$LEXSTRESS_ROOT"
wheel=(lexstress-*.whl)
real_speech=()
if [[ -n $keywords ]]; then
  ffmpeg -nostdin -v error -i "$keywords/computer/009.wav" -ar 48000 take1.m4a
  real_speech=("$scratch/take1.m4a" "$keywords")
fi
for version in "$@"; do
  "$LEXSTRESS_ROOT/local/micromamba.sh" create --quiet --yes --channel conda-forge \
    --prefix "$scratch/python$version" "python=$version"
  (
    # Nothing of the checkout or of its environment may stand in for what the wheel lacks.
    unset PYTHONPATH PYTHONUTF8
    PATH=$scratch/venv$version/bin:/usr/bin:/bin
    "python$version/bin/python" -m venv "venv$version"
    pip install --quiet "${wheel[0]}[serve]"
    python -I "$LEXSTRESS_ROOT/local/try_installed.py" "${real_speech[@]}"
  )
done
