#!/usr/bin/env bash
# local/lock_environment.sh
# Writes environment.lock.yml, after a change to environment.yml. It solves that file in a scratch
# folder, and lists every package that was installed there.
set -euo pipefail
[[ $# == 0 ]] || { echo "usage: $0" >&2; exit 2; }
# shellcheck source=../path.sh
. "$(dirname "$0")/../path.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$LEXSTRESS_ROOT/environment.yml" "$scratch" # micromamba writes pip's list beside it
unset PYTHONPATH
"$LEXSTRESS_ROOT/local/micromamba.sh" create --quiet --yes --prefix "$scratch/env" \
  --file "$scratch/environment.yml"
"$scratch/env/bin/python" -I "$LEXSTRESS_ROOT/local/list_packages.py" >"$scratch/lock"
cp "$scratch/lock" "$LEXSTRESS_ROOT/environment.lock.yml"
