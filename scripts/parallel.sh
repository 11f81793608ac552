#!/bin/sh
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

# A shard that fails a maze or runs out of time is for `merge` to report.
seq "$shards" | parallel --quote -I '@SHARD@' \
    "$pulisynth" "$@" --jobs 1 --quiet --shard "@SHARD@/$shards" -o "$folder" >&2 || true
exec "$pulisynth" merge "$folder" -o "$folder"
