#!/usr/bin/env bash
# Runs the tests; arguments go to pytest. Those on real speech need LEXSTRESS_CORPORA.
. "$(dirname "$0")/../path.sh" && cd "$LEXSTRESS_ROOT" && exec python -m pytest "$@"
