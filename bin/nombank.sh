#!/usr/bin/env bash
# Jiang and Ng (2006), Tables 5 and 6 and the chi-square test, as plain pipes.
#
#   bin/nombank.sh train.jsonl dev.jsonl test.jsonl work/ nombank.1.0.zip
#
# For automatic parses, run it again on records from 'srltk convert --parses'. The overall F1 is
# the combined figure of 'srltk experiment nombank'. The other two are eval-conll's: they split up
# the combined system's errors, where the experiment scores each model alone.
set -euo pipefail

[[ $# -eq 4 || $# -eq 5 ]] || { echo "usage: $0 TRAIN DEV TEST FOLDER [LEXICON]" >&2; exit 2; }
train=$1 dev=$2 test=$3 work=$4
dictionaries=(--harvest "$train" ${5:+--lexicon "$5"})
mkdir -p -- "$work"

features() {
    srltk extract-ast "$1" | srltk extract-features -o "$work/$2.features.gz" \
        --set identification,classification "${dictionaries[@]}"
}
learn() {
    srltk train-maxent --task "$1" --features "$2" -o "$work/$2" "${dictionaries[@]}" \
        "$work/train.features.gz"
}
classify() { srltk classify -m "$work/$1" "${@:2}"; }

features "$train" train
features "$dev" dev
features "$test" test
learn boundary baseline-identification
learn role baseline-classification
learn boundary identification
learn role classification

for split in dev test; do
    classify baseline-identification < "$work/$split.features.gz" |
        classify baseline-classification | srltk nbest-viterbi -n 1 -o "$work/$split.baseline.gz"
    # The neighbour features need the arguments, so here the search comes before the roles.
    classify identification < "$work/$split.features.gz" | srltk nbest-viterbi -n 1 |
        classify classification -o "$work/$split.additional.gz"
    srltk eval-conll "$work/$split.additional.gz" --compare "$work/$split.baseline.gz"
done
