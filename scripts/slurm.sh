#!/bin/bash
# One shard of a command, as a task of a Slurm array that is numbered from 1.
#
#   sbatch --wait --array=1-64 scripts/slurm.sh shards verify rotor --exhaustive 7x7
#   pulisynth merge shards
#
# A task that is requeued or submitted again goes on from its checkpoint.
#SBATCH --job-name=pulisynth
#SBATCH --requeue
set -eu
folder=$1
shift
# Set SHARDS when submitting only some of the tasks again.
shards=${SHARDS:-$SLURM_ARRAY_TASK_MAX}
if [ -f "$folder/shard-$SLURM_ARRAY_TASK_ID-of-$shards.checkpoint.json" ]; then
    set -- "$@" --resume
fi
exec "${PULISYNTH:-pulisynth}" "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$folder"
