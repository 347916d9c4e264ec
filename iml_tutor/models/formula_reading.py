"""What the names in a formula stand for: a row's numbers, or its words."""

import operator
from collections.abc import Sequence

from lark import Token, Tree

from iml_tutor.core.errors import TutorError
from iml_tutor.core.grammar.arithmetic import COMPARISONS
from iml_tutor.core.grammar.evaluation import Calculate, Evaluation
from iml_tutor.core.grammar.parser import Node, parsed, tokens_in
from iml_tutor.data.table import Column


class FormulaReading(Evaluation):
    def __init__(self, text: str, columns: Sequence[Column]) -> None:
        super().__init__(text)
        self._columns, self._names = columns, [column.name for column in columns]
        self.used: set[int] = set()
        (tree,) = parsed(text, self._names)
        self._refuse_a_column_as_result(tree)
        self.calculate = self.compiled(tree)

    def _refuse_a_column_as_result(self, tree: Node) -> None:
        """With a column y, "y = 2x" would be a test that is 1 or 0."""
        match tree:
            case Tree("comparison", [Token("NAME") as name, Token(_, "=") as sign, right]):
                is_single = self.text[sign.start_pos : sign.end_pos] == "="
                if is_single and tokens_in(right, "NAME"):
                    reason = "This is a column. Leave it out, or write == to compare."
                    raise self.fault(name, reason)

    def compiled(self, node: Node) -> Calculate:
        match node:
            case Tree(
                "comparison", [Token("NAME") as name, "=" | "≠" as sign, Token("WORD") as word]
            ):
                return self._is_category(self._column(name), str(sign), word[1:-1])
            case Token("NAME"):
                index = self._column(node)
                if categories := self._columns[index].categories:
                    raise TutorError(
                        f"{node} holds words, so it cannot be calculated with. "
                        f"Compare it instead: ({node} == '{categories[0]}')."
                    )
                return operator.itemgetter(index)
        return super().compiled(node)

    def _column(self, name: str) -> int:
        self.used.add(index := self._names.index(name))
        return index

    def _is_category(self, index: int, sign: str, word: str) -> Calculate:
        column = self._columns[index]
        if not column.categories:
            raise TutorError(
                f"{column.name} holds numbers, so it is never {word!r}. Drop the quotes."
            )
        code, test = int(column.code(word)), COMPARISONS[sign]
        return lambda row: test(row[index], code)
