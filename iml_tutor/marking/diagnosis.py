"""Which known mistake, if any, leads to a wrong answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Calculation, Step
from iml_tutor.marking.answers import Answer, Reworking
from iml_tutor.marking.mistake import Mistake
from iml_tutor.marking.typed import Typed


@dataclass(frozen=True)
class Diagnosis:
    mistakes: list[Mistake]
    """Those that fit the answers equally well, the commonest first."""
    telling_step: str | None
    """With several: a step, not yet answered, on which they part ways."""


class PerCentForAShare(Mistake):
    """The one slip that any method can have."""

    def __init__(self, calculation: Calculation) -> None:
        what, remedy = "you give a share in per cent", "Divide by 100, or write the % sign."
        super().__init__("per-cent", what, remedy, lambda: calculation)

    def step(self, step_id: str) -> Step | None:
        step = super().step(step_id)
        if step is None or not 0 < step.value < 1:
            return None
        return replace(step, value=100 * step.value, rule=None, inputs=())


class Diagnostician:
    def __init__(
        self,
        calculation: Calculation,
        answers: Sequence[Answer],
        mistakes: Callable[[], list[Mistake]],
    ) -> None:
        self._known_mistakes = mistakes
        self.calculation = calculation
        self.answers = [(answer.step, answer.likeliest) for answer in answers]
        self._evidence: dict[Mistake, dict[str, bool]] = {}
        self._reworkings: dict[Mistake, Reworking] = {}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return [*self._known_mistakes(), PerCentForAShare(self.calculation)]

    def leading_to(self, step: Step, typed: Typed) -> list[Mistake]:
        return [mistake for mistake in self.mistakes if self._leads_to(mistake, step, typed)]

    def diagnose(self, step: Step, typed: Typed) -> tuple[Diagnosis | None, Diagnosis | None]:
        """The likely causes; or else those that the other answers speak against."""
        fitting = self.leading_to(step, typed)
        if likely := [each for each in fitting if not self._is_mere_chance(each, step)]:
            return self._best_supported(likely), None
        return None, self._best_supported(fitting) if fitting else None

    def _best_supported(self, fitting: Sequence[Mistake]) -> Diagnosis:
        best = max(map(self._support, fitting))
        rivals: dict[str, list[Mistake]] = {}
        for mistake in fitting:
            if self._support(mistake) == best:
                rivals.setdefault(mistake.name, []).append(mistake)
        telling = self._telling_step(list(rivals.values())) if len(rivals) > 1 else None
        return Diagnosis([variants[0] for variants in rivals.values()], telling)

    def _leads_to(self, mistake: Mistake, true: Step, typed: Typed) -> bool:
        """From the problem as given, or from the learner's own earlier values."""
        step = mistake.step(true.id)
        if step is None:
            return False
        if typed.points_to(step.value):
            return True
        return self.calculation.hand_sized and typed.points_to(self._from_own(mistake, step))

    def _from_own(self, mistake: Mistake, step: Step) -> Number:
        if mistake not in self._reworkings:
            own = {each.id: typed.value for each, typed in self.answers}
            self._reworkings[mistake] = Reworking(own, self.calculation.stages)
        return self._reworkings[mistake](step)[0]

    def evidence(self, mistake: Mistake) -> dict[str, bool]:
        """For each answer that the mistake would change: whether the learner has that value."""
        if mistake not in self._evidence:
            self._evidence[mistake] = {
                true.id: self._leads_to(mistake, true, typed) and not typed.fits(true.value)
                for true, typed in self.answers
                if (step := mistake.step(true.id))
                and step.value != true.value
                and not (typed.fits(step.value) and typed.fits(true.value))
            }
        return self._evidence[mistake]

    def _support(self, mistake: Mistake) -> int:
        return sum(1 if seen else -1 for seen in self.evidence(mistake).values())

    def _is_mere_chance(self, mistake: Mistake, step: Step) -> bool:
        """Where most like answers show no sign of a mistake, one that does is a coincidence."""
        evidence = self.evidence(mistake).items()
        alike = [seen for step_id, seen in evidence if step_id.partition("(")[0] == step.kind]
        return alike.count(False) > (0 if mistake.long_shot else max(alike.count(True), 1))

    def _telling_step(self, rivals: Sequence[Sequence[Mistake]]) -> str | None:
        """The step that tells the most pairs of rivals apart."""
        answered = {step.id for step, _ in self.answers}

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
