"""Which known mistake, if any, leads to a wrong answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Calculation, Step
from iml_tutor.marking.answers import Answer, Reworking
from iml_tutor.marking.mistake import Mistake, MistakesOf


@dataclass(frozen=True)
class Diagnosis:
    mistakes: list[Mistake]
    """Those that fit the answers equally well, the commonest first."""
    telling_step: str | None
    """With several: a step, not yet answered, on which they part ways."""


class Diagnostician:
    def __init__(
        self, calculation: Calculation, answers: Sequence[Answer], mistakes: MistakesOf
    ) -> None:
        self._mistakes_of = mistakes
        self.calculation = calculation
        self.answers = answers
        self._evidence: dict[Mistake, dict[str, bool]] = {}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return self._mistakes_of(self.calculation)

    def diagnose(self, answer: Answer) -> Diagnosis | None:
        fitting = [
            mistake
            for mistake in self.mistakes
            if self._leads_to(mistake, answer) and not self._is_mere_chance(mistake, answer)
        ]
        if not fitting:
            return None
        best = max(map(self._support, fitting))
        rivals: dict[str, list[Mistake]] = {}
        for mistake in fitting:
            if self._support(mistake) == best:
                rivals.setdefault(mistake.name, []).append(mistake)
        telling = self._telling_step(list(rivals.values())) if len(rivals) > 1 else None
        return Diagnosis([variants[0] for variants in rivals.values()], telling)

    def _leads_to(self, mistake: Mistake, answer: Answer) -> bool:
        """From the problem as given, or from the learner's own earlier values."""
        step = mistake.step(answer.step.id)
        if step is None:
            return False
        if answer.typed.points_to(step.value):
            return True
        return self.calculation.hand_sized and answer.typed.points_to(self._from_own(step))

    def _from_own(self, step: Step) -> Number:
        own = {each.step.id: each.typed.value for each in self.answers}
        return Reworking(own, self.calculation.stages)(step)[0]

    def evidence(self, mistake: Mistake) -> dict[str, bool]:
        """For each answer that the mistake would change: whether the learner has that value."""
        if mistake not in self._evidence:
            self._evidence[mistake] = {
                answer.step.id: self._leads_to(mistake, answer)
                and not answer.typed.fits(answer.step.value)
                for answer in self.answers
                if (step := mistake.step(answer.step.id)) and not self._same(step, answer)
            }
        return self._evidence[mistake]

    @staticmethod
    def _same(step: Step, answer: Answer) -> bool:
        fits = answer.typed.fits
        return step.value == answer.step.value or (fits(step.value) and fits(answer.step.value))

    def _support(self, mistake: Mistake) -> int:
        return sum(1 if seen else -1 for seen in self.evidence(mistake).values())

    def _is_mere_chance(self, mistake: Mistake, answer: Answer) -> bool:
        """Where most like answers show no sign of a mistake, one that does is a coincidence."""
        kind = f"{answer.step.kind}("
        alike = [seen for i, seen in self.evidence(mistake).items() if i.startswith(kind)]
        return alike.count(False) > (0 if mistake.long_shot else max(alike.count(True), 1))

    def _telling_step(self, rivals: Sequence[Sequence[Mistake]]) -> str | None:
        """The step that tells the most pairs of rivals apart."""
        answered = {answer.step.id for answer in self.answers}

        def pairs_parted(step_id: str) -> int:
            values = [
                {step.value for variant in variants if (step := variant.step(step_id))}
                for variants in rivals
            ]
            return sum(
                not first & second for first, second in combinations(filter(None, values), 2)
            )

        steps = self.calculation.steps("all" if self.calculation.hand_sized else "none")
        scores = {step.id: pairs_parted(step.id) for step in steps if step.id not in answered}
        return max(scores, key=scores.__getitem__) if any(scores.values()) else None
