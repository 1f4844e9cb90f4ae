#!/usr/bin/env bash
# local/build_model.sh [options of run.sh]
# Trains the recipe `english`, and puts its model in the package as the one that ships.
set -euo pipefail
# shellcheck source=../path.sh
. "$(dirname "$0")/../path.sh"

exp=$LEXSTRESS_ROOT/exp/english
"$LEXSTRESS_ROOT/run.sh" english "$@" --exp "$exp"

trained=$exp/models/encoder
shipped=$LEXSTRESS_ROOT/stress/model
rm -rf "$shipped/aligner"
cp -r "$trained"/* "$shipped"
echo "Copied $trained to $shipped. Measure it, and bring its README.md up to date."
