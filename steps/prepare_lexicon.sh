#!/usr/bin/env bash
# steps/prepare_lexicon.sh [options] <recipe> <data> <lexicon>
. "$(dirname "$0")/../path.sh" && exec lexstress step prepare_lexicon --conf "$LEXSTRESS_ROOT/conf" "$@"
