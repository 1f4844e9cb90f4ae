#!/usr/bin/env bash
# steps/train_aligner.sh [options] <data> <lexicon> <mfcc> <aligner>
. "$(dirname "$0")/../path.sh" && exec lexstress step train_aligner --conf "$LEXSTRESS_ROOT/conf" "$@"
