#!/usr/bin/env bash
# Moschitti, Pighin and Basili (2006), Tables 2 and 4, as plain pipes. 'srltk experiment propbank'
# adds the counts, the oracle bound and the learning curve, and resumes when killed.
#
#   bin/propbank.sh train.jsonl dev.jsonl test.jsonl work/
#
# The models, n-best lists and full reports stay in the folder. STRUCTURES and TRAINING_SETS name
# the rows and columns of Table 4.
set -euo pipefail

[[ $# -eq 4 ]] || { echo "usage: $0 TRAIN DEV TEST FOLDER" >&2; exit 2; }
train=$1 dev=$2 test=$3 work=$4
: "${STRUCTURES:=ASTn ASTn-ord ASTn-m ASTn-cm PAS PAS-tl PAS-tl+STD}"
: "${TRAINING_SETS:=train dev train+dev}"
mkdir -p -- "$work"

# Table 2: a tree kernel alone, on example lines. Each line's first field is its gold label.
lines() { srltk extract-ast "$1" | srltk mark-boundary --structure "$2" --to tk --task "$3"; }
gold_and_predicted() {
    lines "$train" "$1" "$2" | srltk train-svm -o "$work/$1-$2"
    lines "$dev" "$1" "$2" > "$work/dev.tk"
    srltk classify -m "$work/$1-$2" "$work/dev.tk" > "$work/dev.predicted"
    cut -d ' ' -f 1 "$work/dev.tk" | paste - "$work/dev.predicted"
}
for structure in AST1 AST1m; do
    gold_and_predicted $structure boundary | awk -v name="$structure boundary F1" '
        { both += $1 > 0 && $2 > 0; either += ($1 > 0) + ($2 > 0) }
        END { if (either) printf "%s\t%.2f\n", name, 200 * both / either }'
    gold_and_predicted $structure role | awk -v name="$structure role accuracy" '
        { right += $1 == $2 }
        END { if (NR) printf "%s\t%.2f\n", name, 100 * right / NR }'
done

# The 5-best lists of polynomial local models. Those of the training set are jackknifed.
features() { srltk extract-ast "$1" | srltk extract-features --set standard; }
polynomial() { srltk train-svm --tree-kernel none --degree 3 --jackknife "$@"; }
search() { srltk nbest-viterbi -n 5 --square-none -o "$work/$1.nbest.gz"; }
classify() { srltk classify -m "$work/boundary" | srltk classify -m "$work/role"; }
score() { srltk eval-conll | tee "$work/$1.txt" | awk -v name="$1" '/Overall/ { print name "\t" $NF }'; }

features "$train" | polynomial --task boundary --cost-ratio 7 -o "$work/boundary" |
    polynomial --task role -o "$work/role" | search train
features "$dev" | classify | search dev
features "$test" | classify | search test
score first-best < "$work/test.nbest.gz"

# Table 4: the re-rankers.
for structure in $STRUCTURES; do
    [[ $structure == *+STD ]] && vectors=linear || vectors=none
    for training in $TRAINING_SETS; do
        lists=()
        for split in ${training//+/ }; do lists+=("$work/$split.nbest.gz"); done
        srltk train-svm --task rerank --structure "${structure%+STD}" --vector-kernel $vectors \
            -o "$work/$structure-$training" "${lists[@]}"
        srltk rerank -m "$work/$structure-$training" "$work/test.nbest.gz" |
            score "$structure on $training"
    done
done
