"""Pairing a system's answers with the gold standard, sentence by sentence."""

from collections.abc import Iterable, Iterator

from srltk.formats.roles import normal_role
from srltk.runtime.errors import InputError
from srltk.scoring.counts import Tally, tally_sentence
from srltk.scoring.inputs import ScoredFile, ScoredSentence
from srltk.scoring.propositions import Arguments


class Evaluation:
    """One system's tallies. `gold` and `answers` may be one file of records that holds both.

    `warnings` are srl-eval.pl's, in its words. `notes` tell what it passes over in silence.
    """

    def __init__(self, gold: ScoredFile, answers: ScoredFile) -> None:
        self.gold, self.answers = gold, answers
        self.tallies: list[Tally] = []
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self._answered = self._without_gold = 0

    def add(self, gold: ScoredSentence) -> None:
        """Score the next sentence of the answers."""
        answer = gold if self.answers is self.gold else next(self.answers.sentences, None)
        if answer is None:
            raise InputError(
                f"{self.answers.name}: ends after {len(self.tallies):,} sentences, "
                f"but the gold goes on at {self.gold.where(gold)}"
            )
        if answer.length not in (gold.length, 0):  # a failed parse has no words
            raise InputError(
                f"{self.answers.where(answer)}: the sentence has {answer.length} tokens, "
                f"but the gold one at {self.gold.where(gold)} has {gold.length}"
            )
        for lemma in gold.lemmas_without_column + answer.lemmas_without_column:
            self._warn(f"can't find column of args for prop {lemma}!")
        self._answered += len(answer.answers)
        pairs: Iterable[tuple[Arguments, Arguments]]
        if [*gold.gold] == [*answer.answers]:
            pairs = zip(gold.gold.values(), answer.answers.values(), strict=True)
        else:
            pairs = self._paired_arguments(gold, answer)
        if not (gold.is_props and answer.is_props):
            pairs = ((_respelled(wanted), _respelled(given)) for wanted, given in pairs)
        self.tallies.append(tally_sentence(pairs))

    def finish(self) -> None:
        """Refuse a score that would mean nothing, and note what was left out of this one."""
        if not any(tally.propositions for tally in self.tallies):
            what = 'predicate has "gold"' if self.gold.has_records else "line has a predicate"
            raise InputError(f"{self.gold.name}: no {what}; name the gold file first")
        if not self._answered:
            what = "predicate has \"arguments\"; run 'srltk label' first"
            raise InputError(
                f"{self.answers.name}: no "
                + (what if self.answers.has_records else "line has a predicate")
            )
        if surplus := next(self.answers.sentences, None):
            where = self.answers.where(surplus)
            message = f"{where}: the gold ends after {len(self.tallies):,} sentences"
            if self.gold.has_records or self.answers.has_records:
                raise InputError(f"{message}, but this file goes on")
            self.notes.append(f"{message}; the rest of this file is not scored")
        for file in self.gold, self.answers:
            self.notes += [f"{where}: {oddity}" for oddity, where in file.notes.items()]
        if self._without_gold:
            self.notes.append(
                f"{self.answers.name}: predicates without gold are not scored "
                f"({self._without_gold:,} of {self._answered:,})"
            )

    def _paired_arguments(
        self, sentence: ScoredSentence, answer: ScoredSentence
    ) -> Iterator[tuple[Arguments, Arguments]]:
        wanted, given = (
            {key[:2]: (key[2], arguments) for key, arguments in side.items()}
            for side in (sentence.gold, answer.answers)
        )
        for position in sorted(wanted.keys() | given.keys()):
            lemma, gold = wanted.get(position, (None, None))
            given_lemma, predicted = given.get(position, (None, None))
            token = position[0]
            if gold is None:
                self._without_gold += 1
                if position < max(wanted, default=position):
                    self._warn(
                        f"verb {given_lemma} at position {token} : "
                        "found predicted prop without its gold reference! Skipping prop!"
                    )
            elif predicted is None:
                self._warn(
                    f"verb {lemma} at position {token} : "
                    "missing predicted prop! Counting all arguments as missed!"
                )
                yield gold, set()
            elif lemma != given_lemma and lemma and given_lemma:
                self._warn(
                    f"props do not match : expecting {lemma} at position {token}, "
                    f"found {given_lemma} at position {token}! "
                    "Counting all gold arguments as missed!"
                )
                yield gold, set()
            else:
                yield gold, predicted

    def _warn(self, message: str) -> None:
        self.warnings.append(f"WARNING : sentence {len(self.tallies)} : {message}")


def _respelled(arguments: Arguments) -> Arguments:
    return {(normal_role(role), extent) for role, extent in arguments}


def evaluate(gold: ScoredFile, systems: Iterable[ScoredFile]) -> list[Evaluation]:
    """Score each system in one pass over the gold, which may be a pipe."""
    evaluations = [Evaluation(gold, answers) for answers in systems]
    for sentence in gold.sentences:
        for evaluation in evaluations:
            evaluation.add(sentence)
    for evaluation in evaluations:
        evaluation.finish()
    return evaluations
