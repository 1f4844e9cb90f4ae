#!/usr/bin/env bash
# steps/prepare_data.sh [options] <recipe> <corpus> <data>
. "$(dirname "$0")/../path.sh" && exec lexstress step prepare_data --conf "$LEXSTRESS_ROOT/conf" "$@"
