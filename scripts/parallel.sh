#!/bin/bash
# Runs a command's shards with GNU parallel, then merges them.
#
#   scripts/parallel.sh 8 shards verify rotor --exhaustive 6x6
#   scripts/parallel.sh 8 shards explore --class tree --strategy none --max-colour 2
#
# For several machines, put DIR on a shared disk and name them in parallel's own variable:
#   PARALLEL='--sshlogin a,b --workdir .' scripts/parallel.sh ...
set -eu
[ $# -ge 3 ] || { echo "usage: $0 SHARDS DIR COMMAND [ARGUMENT]..." >&2; exit 2; }
shards=$1 folder=$2 pulisynth=${PULISYNTH:-pulisynth}
shift 2

[[ $shards =~ ^[1-9][0-9]*$ ]] || { echo "error: SHARDS is a number from 1, not $shards" >&2; exit 2; }

# Only this run's results may be merged. Checkpoints stay, for --resume.
results=()
for shard in $(seq "$shards"); do
    results+=("$folder/shard-$shard-of-$shards.json")
done
rm -f -- "${results[@]}"

# Parallel gets whole command lines, so it expands nothing in them. Exits 1 and 3, a failing maze
# and no time left, are for `merge` to report.
quoted() {
    local word
    for word; do printf "'%s' " "${word//\'/\'\\\'\'}"; done
}
for shard in $(seq "$shards"); do
    quoted "$pulisynth" "$@" --jobs 1 --quiet --shard "$shard/$shards" --output="$folder"
    # shellcheck disable=SC2016
    printf '%s\0' '; code=$?; [ $code = 0 ] || [ $code = 1 ] || [ $code = 3 ]'
done | PARALLEL_SHELL=/bin/sh parallel --null >&2 || { echo "error: a shard failed to run, so nothing is merged" >&2; exit 2; }

written=()
for result in "${results[@]}"; do
    [ ! -f "$result" ] || written+=("$result")
done
[ ${#written[@]} != 0 ] || { echo "undecided: no shard left a result" >&2; exit 3; }
exec "$pulisynth" merge --output="$folder" -- "${written[@]}"
