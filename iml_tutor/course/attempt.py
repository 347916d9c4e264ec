"""Where a learner stands with one question."""

from iml_tutor.course.judging import Verdict, chosen, judge
from iml_tutor.course.lesson import ChoiceQuestion, Guess, Question
from iml_tutor.course.record import LearnerRecord, Outcome
from iml_tutor.course.results import LessonResults


class Attempt:
    def __init__(
        self, question: Question, results: LessonResults, record: LearnerRecord, lesson: str
    ) -> None:
        self.question, self.results = question, results
        self._record, self._lesson = record, lesson
        self.hints = 0
        """How many were asked for. The one after the lesson's last is the worked step."""
        self.verdict: Verdict | None = None
        """On the latest answer, until a hint takes its place."""
        outcome: Outcome = "guessed" if isinstance(question, Guess) else "right"
        reply = record.replies(lesson, outcome).get(question.id)
        self.solved = reply is not None
        if reply is not None:
            self.verdict = Verdict(True, reply, self.why)

    @property
    def why(self) -> str:
        question = self.question
        if isinstance(question, ChoiceQuestion):
            return next(iter(question.right.values()))
        return "" if isinstance(question, Guess) else question.why

    @property
    def shown(self) -> bool:
        return not isinstance(self.question, Guess) and self.hints > len(self.question.hints)

    @property
    def is_open(self) -> bool:
        return not (self.solved or self.shown)

    def answer(self, text: str) -> None:
        if isinstance(self.question, Guess):
            verdict = Verdict(True, chosen(self.question, text))
            self._note("guessed", verdict)
        else:
            verdict = judge(self.question, self.results, text)
            # Trying things after the answer is out earns nothing, and costs nothing.
            if self.is_open:
                self._note("right" if verdict.right else "wrong", verdict)
        self.verdict, self.solved = verdict, self.solved or verdict.right

    def hint(self) -> None:
        if isinstance(self.question, Guess):
            return
        was_open, last = self.is_open, len(self.question.hints) + 1
        self.hints, self.verdict = min(self.hints + 1, last) if was_open else last, None
        if was_open and self.shown:
            self._note("shown", Verdict(False, ""))

    def _note(self, outcome: Outcome, verdict: Verdict) -> None:
        question = self.question.id
        self._record.note_answer(self._lesson, question, outcome, verdict.reply, verdict.mistake)
