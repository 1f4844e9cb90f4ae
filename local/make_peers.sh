#!/usr/bin/env bash
# local/make_peers.sh [FOLDER]
# Installs the Montreal Forced Aligner from conda-forge, in exp/peers/mfa, for local/benchmark.sh.
set -euo pipefail
[[ ${1-} != -* ]] || { echo "usage: $0 [FOLDER]" >&2; exit 2; }
# shellcheck source=../path.sh
. "$(dirname "$0")/../path.sh"

"$LEXSTRESS_ROOT/local/micromamba.sh" create --yes --channel conda-forge \
  --prefix "${1:-$LEXSTRESS_ROOT/exp/peers/mfa}" \
  python=3.11 montreal-forced-aligner=3.3.9 kalpy=0.9.0 'kaldi=5.5.1172=cpu*' nomkl
