"""Checking a hand calculation without a file: the problem, the answers, the marks."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import ContentSwitcher, Input, Label, Static, Tab, Tabs, TextArea

from iml_tutor.core.steps import Step
from iml_tutor.exercises.form import entries_from_form, steps_to_ask
from iml_tutor.exercises.problem import Problem, read_problem
from iml_tutor.exercises.solution import solution
from iml_tutor.exercises.statement import full_statement
from iml_tutor.exercises.topics import TOPICS
from iml_tutor.marking.feedback import marked
from iml_tutor.methods.registry import problem_format
from iml_tutor.render.cells import Block, printable
from iml_tutor.tui.forms import FormScreen
from iml_tutor.tui.shared_state import SharedState
from iml_tutor.tui.status_lines import BACK, CHOOSE, OPEN, QUIT, THEME, KeyHint
from iml_tutor.tui.threads import WorkerThreads
from iml_tutor.tui.view_screen import BlocksScreen


class ProblemScreen(FormScreen):
    heading = "Check a hand calculation: the problem"
    button = "On to my answers"

    def __init__(self, shared: SharedState) -> None:
        super().__init__(shared.threads)
        self._answers: dict[str, str] = {}  # outlives the next screen, so going back loses nothing

    def fields(self) -> ComposeResult:
        yield Static(
            "Choose the kind with ← →, then type your problem over the example.", classes="lead"
        )
        formats = {name: problem_format(name) for name in TOPICS}
        tabs = (Tab(form.tab or form.title, id=name) for name, form in formats.items())
        yield Tabs(*tabs, active="game")
        with ContentSwitcher(initial="form-game"):
            for method, form in formats.items():
                with VerticalScroll(id=f"form-{method}", can_focus=False):
                    for field in form.fields:
                        box = TextArea(
                            field.example,
                            name=field.label,
                            compact=True,
                            highlight_cursor_line=False,
                        )
                        box.styles.min_height = field.lines
                        yield Horizontal(Label(field.label), box, classes="field")
                        yield Static(field.hint, classes="hint")

    @on(Tabs.TabActivated)
    def _switch(self, message: Tabs.TabActivated) -> None:
        self.query_one(ContentSwitcher).current = f"form-{message.tab.id}"

    def action_submit(self) -> None:
        method = self.query_one(Tabs).active
        boxes = self.query_one(f"#form-{method}").query(TextArea)
        self._read(method, {box.name or "": box.text for box in boxes})

    @work(exclusive=True)
    async def _read(self, method: str, texts: dict[str, str]) -> None:
        def read() -> tuple[Problem, list[Step]]:
            problem = read_problem(entries_from_form(method, texts))
            return problem, steps_to_ask(problem)

        if result := await self.attempt(read):
            await self.app.push_screen(AnswersScreen(self.threads, *result, self._answers))


class AnswersScreen(FormScreen):
    heading = "Check a hand calculation: your answers"
    button = "Mark them"
    BINDINGS: ClassVar[list[BindingType]] = [  # or a long list would scroll in their place
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
    ]

    def __init__(
        self,
        threads: WorkerThreads,
        problem: Problem,
        steps: Sequence[Step],
        answers: dict[str, str],
    ) -> None:
        super().__init__(threads)
        self.problem = problem
        self.steps = steps
        self.answers = answers

    def lead(self) -> ComposeResult:
        yield Static(
            "Fill in the steps that you have; leave the rest. 7/6 or (45-33.5)/2 is fine.",
            classes="lead",
        )

    def fields(self) -> ComposeResult:
        yield from self.lead()
        width = min(max(len(step.id) for step in self.steps), 36) + 2
        with VerticalScroll(can_focus=False):
            for step in self.steps:
                label = Label(Text(printable(step.id)))
                label.styles.width = width
                yield Horizontal(
                    label,
                    Input(self.answers.get(step.id, ""), name=step.id, compact=True),
                    classes="answer",
                )
        yield Static(id="status")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        meaning = next((step.in_short for step in self.steps if step.id == event.widget.name), "")
        self.query_one("#status", Static).update(Text(printable(meaning)))

    @on(Input.Changed)
    def _remember(self, message: Input.Changed) -> None:
        self.answers[message.input.name or ""] = message.value

    def action_submit(self) -> None:
        self._mark({box.name or "": box.value for box in self.query(Input) if box.value.strip()})

    @work(exclusive=True)
    async def _mark(self, answers: dict[str, str]) -> None:
        if not answers:
            self.complain("Fill in at least one step.")
        elif blocks := await self.attempt(lambda: marked(self.problem.marked(answers))):
            await self.app.push_screen(MarksScreen(self.threads, self.problem, blocks))


class MarksScreen(BlocksScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "solution")]
    keys = (CHOOSE, OPEN, KeyHint("s", "Full solution", "screen.solution"), BACK, THEME, QUIT)

    def __init__(self, threads: WorkerThreads, problem: Problem, marks: Sequence[Block]) -> None:
        super().__init__(threads, "Check a hand calculation: the marks", lambda: marks)
        self.problem = problem

    def action_solution(self) -> None:
        def blocks() -> list[Block]:
            calculation = self.problem.viewed(None)
            working = solution(calculation, "all" if calculation.hand_sized else "summary")
            return [*full_statement(self.problem), *working]

        self.app.push_screen(BlocksScreen(self.threads, "The worked solution", blocks))
