#!/usr/bin/env bash
# steps/align.sh [options] <data> <lexicon> <aligner> <ali>
. "$(dirname "$0")/../path.sh" && exec lexstress step align --conf "$LEXSTRESS_ROOT/conf" "$@"
