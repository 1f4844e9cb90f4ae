# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # run.sh reads the variables, and the plan sets some
# Sourced by run.sh: reads its options, locks the experiment folder, and defines `stage` and `step`.

usage() {
  cat <<'TEXT'
usage: ./run.sh [RECIPE] [options]

RECIPE is a folder under egs/, or the path of such a folder. The default is demo.

  --stage N        run stage N again, then each later stage that is not current
  --stop-stage M   stop after stage M (the stages are 0 to 7)
  --corpus DIR     the corpus; later runs in the same --exp remember it
  --downloads DIR  with no --corpus: where downloaded archives are kept (downloads/)
  --exp DIR        where everything is written (exp/RECIPE)
  --nj N           parallel jobs (all cores)
  --cmd WHERE      local, or slurm as set in conf/slurm.toml
  --config FILE    settings on top of conf/ and the recipe's recipe.toml
  --set KEY=VALUE  one such setting, as TOML: --set seed=2
  --aligner DIR    an aligner, a model that holds one, or `shipped`, in place of stages 2 and 3
  --alignments PATH
                   TextGrids or CTMs that you have, in place of stages 2 to 4
  --model DIR      train nothing, and score this model or `shipped`; may be repeated
TEXT
}

fail() {
  echo "run.sh: $*" >&2
  exit 2
}

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
recipe='' first='' last=7 corpus='' exp='' aligner='' alignments='' downloads=$root/downloads
models=() job_options=() overrides=()
while (($#)); do
  case $1 in
    -h | --help) usage; exit ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}"; continue ;;
    --stage) first=${2-} ;;
    --stop-stage) last=${2-} ;;
    --corpus) corpus=${2-} ;;
    --exp) exp=${2-} ;;
    --downloads) downloads=${2-} ;;
    --aligner) aligner=${2-} ;;
    --alignments) alignments=${2-} ;;
    --model) models+=("${2-}") ;;
    --nj | --cmd) job_options+=("$1" "${2-}") ;;
    --config | --set) overrides+=("$1" "${2-}") ;;
    -*) fail "unknown option $1 (see --help)" ;;
    *) [[ -z $recipe ]] || fail "one recipe at a time, not $recipe and $1"; recipe=$1; shift; continue ;;
  esac
  [[ -n ${2-} && $2 != --* ]] || fail "$1 needs a value (see --help)"
  case $1 in
    --stage | --stop-stage) [[ $2 == [0-7] ]] || fail "$1 must be from 0 to 7, not $2" ;;
    --nj) [[ $2 =~ ^[1-9][0-9]*$ ]] || fail "--nj must be 1 or more, not $2" ;;
    --cmd) [[ $2 == local || $2 == slurm ]] || fail "--cmd must be local or slurm, not $2" ;;
    --corpus) [[ -d $2 ]] || fail "$1 $2: no such folder" ;;
    --aligner | --model) [[ -d $2 || $2 == shipped ]] || fail "$1 $2: no such folder" ;;
    --alignments) [[ -e $2 ]] || fail "$1 $2: no such file or folder" ;;
  esac
  shift 2
done

recipe=${recipe:-demo}
[[ ${recipe%/} == */* ]] || recipe=$root/egs/${recipe%/}
[[ -f $recipe/recipe.toml ]] || fail "$recipe has no recipe.toml; the recipes are: $(cd "$root/egs" && echo *)"
recipe=$(CDPATH='' cd -- "$recipe" && pwd)
name=${recipe##*/}
((${first:-0} <= last)) || fail "--stage $first comes after --stop-stage $last"

# shellcheck source=path.sh
. "$root/path.sh"

# The table [run] of the settings, as variables. The options above win over it.
overrides=(--config "$recipe/recipe.toml" "${overrides[@]}")
plan=$(python -m stress.recipe plan --conf "$root/conf" "${overrides[@]}" "$recipe") || exit
eval "$plan"
((${#models[@]})) || models=("${recipes_models[@]}")
alignments=${alignments:-$recipes_alignments}
aligner=${aligner:-${recipes_aligner:-${models[0]:-${alignments:+shipped}}}}
# With models to score, no method needs its features.
((${#models[@]} == 0)) || overrides+=(--set 'classifiers.methods = []')
if $held_out_only; then
  ((${#models[@]} < 2)) || fail "$name scores one model at a time"
  [[ $first != [1-6] ]] || first=7
fi

exp=${exp:-$root/exp/$name}
{ mkdir -p -- "$exp" 2>/dev/null && [[ -w $exp ]]; } || fail "$exp: cannot write to this folder"
exp=$(CDPATH='' cd -- "$exp" && pwd)
# A process holds the lock until its input closes. That is descriptor 9, which the steps inherit,
# so the lock ends when the last of them does.
coproc locker { exec python -m stress.recipe.steps.locks "$exp"; }
exec 9>&"${locker[1]}"
read -r refusal <&"${locker[0]}"
[[ -z $refusal ]] || fail "$refusal"

earlier_corpus=$(cat "$exp/.corpus" 2>/dev/null || true)
[[ -z $corpus ]] || corpus=$(CDPATH='' cd -- "$corpus" && pwd)
if [[ ${first:-0} != 0 && -d $exp/data && -n $corpus && ! $corpus -ef ${earlier_corpus:-$exp/corpus} ]]; then
  fail "$exp was made from another corpus; run --stage 0 first"
fi
corpus=${corpus:-${earlier_corpus:-$exp/corpus}}

# Once data/ exists, the remembered corpus is always the one that it was made from.
remember_corpus() {
  if [[ $corpus != "$exp/corpus" ]]; then echo "$corpus" >"$exp/.corpus"; else rm -f "$exp/.corpus"; fi
}
[[ -d $exp/data ]] || remember_corpus

current='' title='' started=0 times=()

# stage N TITLE: true if stage N is to run.
stage() {
  ((${first:-0} <= $1 && $1 <= last)) || return 1
  end_stage
  current=$1 title=$2 started=$SECONDS
  echo "== $name, stage $current: $title"
}

end_stage() {
  [[ -n $current ]] || return 0
  times+=("$(printf '%5d s  stage %d  %s' $((SECONDS - started)) "$current" "$title")")
  current=''
}

print_times() {
  end_stage
  ((${#times[@]} == 0)) || printf '%s\n' "== $name: time taken" "${times[@]}"
  times=()
}

# Waiting in the background lets `kill` and Ctrl-C reach the command at once.
supervise() {
  "$@" &
  trap 'kill $! 2>/dev/null || true; wait $! || true; exit 130' INT TERM
  local status=0
  wait $! || status=$?
  trap - INT TERM
  return $status
}

# step NAME ARGS...: steps/NAME.sh, with this run's settings.
step() {
  local status=0 options=(--parent $$ "${overrides[@]}" "${job_options[@]}")
  [[ $current != "$first" ]] || options+=(--force)
  ((${first:-0} > 0)) || options+=(--inputs-are-current)
  supervise "$root/steps/$1.sh" "${options[@]}" "${@:2}" || status=$?
  ((status)) || return 0
  print_times
  # Up to 128, the step has said why itself.
  ((status <= 128)) || echo "run.sh: $1 was killed; run again to resume (log: $exp/log/$1.log)" >&2
  exit $status
}

# Runs the recipe that [run.then] names, with one of this run's models.
score_second_corpus() {
  if ! $then_trained; then
    echo "  $then_corpus is not scored: run.then.method is $then_method, which this run does not train"
    return
  fi
  [[ $then_corpus == /* ]] || then_corpus=$corpus/$then_corpus
  supervise "$root/run.sh" "$then_recipe" --corpus "$then_corpus" --exp "$exp/held_out" \
    --model "$exp/models/$then_method" --set "corpus.synthetic = $synthetic" "${job_options[@]}" ||
    { print_times; exit 1; }
}

# Only a run in the default folder speaks for the recipe.
publish_results() {
  [[ ! $exp -ef $root/exp/$name ]] || cp "$exp/results/RESULTS.md" "$recipe/RESULTS.md"
}

finish() {
  print_times
  ((last < 7)) || echo "Results: $exp/results/RESULTS.md"
}
