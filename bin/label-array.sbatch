#!/usr/bin/env bash
#SBATCH --job-name=srltk-label
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
#SBATCH --time=01:00:00
#
# Label one large file as a Slurm job array, then join the pieces in order:
#
#   sbatch --wait --array=1-32 bin/label-array.sbatch 32 pieces/ -m model parsed.txt
#   bin/label-array.sbatch 32 pieces/ > labelled.jsonl
#
# What follows the folder goes to 'srltk label'. A piece appears only when it is whole, so to redo
# failed tasks submit the same line with, say, --array=7,19. Pieces are filed under a checksum of
# the arguments and the files that they name, and only those of the latest submission are joined.
set -euo pipefail

fail() { echo "label-array: $*" >&2; exit 1; }
piece() { printf '%s/%s/%06d-of-%d' "$folder" "$job" "$1" "$count"; }
describe() {
    for argument; do
        printf '%s\n' "$argument"
        path=${argument#--*=}
        path=${path#-m}
        [[ ! -e $path ]] || find -L "$path" -type f -exec cksum {} + | LC_ALL=C sort
    done
}

[[ $# -ge 2 && $1 =~ ^[1-9][0-9]*$ ]] || fail "usage: COUNT FOLDER [ARGUMENTS OF srltk label]"
count=$1 folder=$2
shift 2

if (($#)); then
    task=${SLURM_ARRAY_TASK_ID:-}
    [[ $task ]] || fail "submit this with sbatch --array=1-$count"
    job=$(describe "$@" | cksum | tr ' ' -)
    mkdir -p -- "$folder/$job"
    echo "$job" > "$folder/latest"
    exec srltk label --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$task/$count" \
        -o "$(piece "$task")" "$@"
fi

[[ -f $folder/latest ]] || fail "no task has started in $folder"
job=$(< "$folder/latest") missing=
for ((task = 1; task <= count; task++)); do
    [[ -f $(piece "$task") ]] || missing+=,$task
done
[[ -z $missing ]] || fail "pieces are missing; submit again with --array=${missing#,}"
for ((task = 1; task <= count; task++)); do
    cat -- "$(piece "$task")"
done
