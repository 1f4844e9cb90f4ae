#!/usr/bin/env bash
# steps/evaluate.sh [options] <data> <lexicon> <ali> <features> <models> <results>
. "$(dirname "$0")/../path.sh" && exec lexstress step evaluate --conf "$LEXSTRESS_ROOT/conf" "$@"
