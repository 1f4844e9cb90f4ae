#!/usr/bin/env bash
# steps/prepare_lexicon.sh [options] [--entries FILE] <data> <lexicon>
. "$(dirname "$0")/../path.sh" && exec lexstress step prepare_lexicon --conf "$LEXSTRESS_ROOT/conf" "$@"
