#!/usr/bin/env bash
# local/new_recipe.sh NAME [--no-code]: start egs/NAME for a new corpus. See docs/corpora.md.
[[ ${1:--} != -* ]] || { echo "usage: $0 NAME [--no-code]" >&2; exit 2; }
. "$(dirname "$0")/../path.sh" && exec python -m stress.recipe new-recipe "$LEXSTRESS_ROOT/egs/$1" "${@:2}"
