"""Cutting an answer or a formula into the words of the grammar. No character is passed over."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from lark import Token

from iml_tutor.core.errors import TutorError, find
from iml_tutor.core.grammar import spellings
from iml_tutor.core.grammar.arithmetic import TAKING_MANY
from iml_tutor.core.grammar.numerals import numeral_pattern
from iml_tutor.core.grammar.spellings import LABEL, NO_UNITS, Spelling, name_pattern
from iml_tutor.core.grammar.unreadable import NotationError

ENDS_OF_A_VALUE = {"NUMBER", "NAME", "CONSTANT", "SUPERSCRIPT"} | {
    "_CLOSE",
    "_CLOSE_BAR",
    "_FACTORIAL",
    "_PERCENT",
}
CLOSING = {"(": ")", "[": "]", "{": "}"}
FUNCTIONS_LISTED = "sqrt, exp, log, log2, log10, sigmoid, sin, cos, tanh, abs, min and max"

_SPACE = re.compile(spellings.SPACE)
_NUMERAL = {commas: re.compile(numeral_pattern(commas=commas), re.I) for commas in (False, True)}


@lru_cache(maxsize=32)
def _vocabulary(names: tuple[str, ...] | None) -> list[tuple[re.Pattern[str], Spelling]]:
    """The longest match wins, and among equals the first."""
    usable = [name for name in names or () if spellings.is_usable(name)]
    whole = r"(?![\d_₀-₉])"  # x12 is not x1 times 2
    words = [
        *(
            each._replace(pattern=rf"{each.pattern}(?=\s*\()")
            for each in spellings.EVERYWHERE
            if each.terminal == "FUNCTION"
        ),
        *(Spelling("NAME", f"(?-i:{re.escape(name)}){whole}", name) for name in usable),
        *(Spelling("NAME", name_pattern(name) + whole, name) for name in usable),
        *spellings.EVERYWHERE,
        *(spellings.IN_ANSWERS if names is None else spellings.IN_FORMULAS),
    ]
    return [(re.compile(word.pattern, re.I), word) for word in words]


class Tokens:
    """`names` are those that a formula may use. An answer has None."""

    def __init__(self, text: str, names: Sequence[str] | None) -> None:
        self.text, self.names = text, names if names is None else tuple(names)
        self.unclosed: list[Token] = []
        """The brackets and bars that are open. A list's bracket has the value "list"."""
        self._last = Token("START", "")

    def __iter__(self) -> Iterator[Token]:
        position = 0
        if (label := LABEL.match(self.text)) and not self._is_a_name(label["name"]):
            position = label.end()
            yield Token("_LABEL", label[0], 0, end_pos=position)
        while (position := self._after_space(position)) < len(self.text):
            token = self._in_its_place(self._token_at(position))
            yield token
            self._last, position = token, token.end_pos or 0

    def fault(self, token: Token, reason: str, *, is_unfinished: bool = False) -> NotationError:
        start, end = token.start_pos or 0, token.end_pos or 0
        return NotationError(self.text, start, end, reason, is_unfinished=is_unfinished)

    def _after_space(self, position: int) -> int:
        return match.end() if (match := _SPACE.match(self.text, position)) else position

    def _is_a_name(self, word: str) -> bool:
        return any(re.fullmatch(name_pattern(name), word, re.I) for name in self.names or ())

    @property
    def _list(self) -> str:
        """What stands in the min(…) or max(…) that is being read, without inner brackets."""
        if not (self.unclosed and self.unclosed[-1].value == "list"):
            return ""
        depth, own = 0, ""
        for character in self.text[self.unclosed[-1].end_pos :]:
            if (depth := depth + (character in "([{") - (character in ")]}")) < 0:
                break
            own += character * (depth == 0)
        return own

    @property
    def _commas_part_a_list(self) -> bool:
        """In min(1,5) they do; in min(1,5; 2) the semicolon has that job."""
        return "," in (items := self._list) and ";" not in items

    def _token_at(self, start: int) -> Token:
        if match := _NUMERAL[not self._commas_part_a_list].match(self.text, start):
            return Token("NUMBER", match[0], start, end_pos=match.end())
        matches = (
            (match, word)
            for pattern, word in _vocabulary(self.names)
            if (match := pattern.match(self.text, start))
        )
        match, word = max(matches, key=lambda pair: pair[0].end(), default=(None, None))
        if match is None or word is None:
            raise self._unknown(start)
        meaning = word.meaning or match[0]
        if word.terminal == "SUPERSCRIPT":
            meaning = unicodedata.normalize("NFKC", meaning).replace("−", "-")
        return Token(word.terminal, meaning, start, end_pos=match.end())

    def _in_its_place(self, token: Token) -> Token:
        """Pairs brackets and bars, and refuses neighbours that would run together."""
        last, innermost = self._last, self.unclosed[-1] if self.unclosed else Token("START", "")
        if token.type == "_BAR":
            closes = innermost.type == "_OPEN_BAR" and last.type in ENDS_OF_A_VALUE
            token.type = "_CLOSE_BAR" if closes else "_OPEN_BAR"
        match token.type:
            case "_OPEN" | "_OPEN_BAR":
                if last.type == "FUNCTION" and last in TAKING_MANY:
                    token.value = "list"
                self.unclosed.append(token)
            case "_CLOSE" | "_CLOSE_BAR":
                if token.type == "_CLOSE" and CLOSING.get(innermost) != token:
                    raise self.fault(token, "This closes a bracket that is not open.")
                self.unclosed.pop()
            case "NUMBER" if last.type in ("NUMBER", "_PERCENT"):
                raise self.fault(token, "Put a sign such as + or × between the two numbers.")
            case "NUMBER" if " " in token and last.type in ("_SLASH", "_POWER"):
                raise self.fault(token, "Put a sign between the two numbers, or use brackets.")
            case "_DIVIDED" | "_PERCENT" if last.type == "NAME" and token in (":", "%"):
                raise self.fault(token, "Write * for a product, or / for a quotient.")
            case "NUMBER" if re.match(r"\d+\.\(|0·\d", self.text[token.start_pos :]):
                raise self.fault(token, "Write it as a fraction, or as a decimal such as 0.17.")
            case "_FACTORIAL" if last.type == "_FACTORIAL":
                raise self.fault(token, "Write one ! for a factorial.")
            case "_COMMA" if self._may_be_a_decimal_comma(token):
                raise self.fault(token, "If this is a decimal comma, part the list with ; instead.")
            case "UNIT" if last.type not in ENDS_OF_A_VALUE:
                raise self._unknown(token.start_pos or 0)
            case "UNIT" if NO_UNITS.search(token):
                raise self.fault(token, "Write this in digits and signs.", is_unfinished=True)
        return token

    def _may_be_a_decimal_comma(self, comma: Token) -> bool:
        """As in min(0,5·a, 3), where the other comma is written differently."""
        is_between_digits = self._last.type == "NUMBER" and self.text[comma.end_pos :][:1].isdigit()
        return is_between_digits and self._commas_part_a_list and ", " in self._list

    def _unknown(self, position: int) -> NotationError:
        words = re.finditer(rf"\\?{spellings.LETTER}\w*|_\w*|.", self.text, re.S)
        word = next(word for word in words if word.end() > position)
        token = Token("", word[0], word.start(), end_pos=word.end())
        rest = self.text[word.end() :].strip()
        if not re.match(r"\\?\w", token):
            reason = "This sign has no meaning here."
        elif rest.startswith("[") and "sqrt" in token:
            reason = "Write another root as a power: 8^(1/3)."
        elif rest.startswith(("(", "{", "[")):
            reason = f"There is no function {word[0]!r}. There are {FUNCTIONS_LISTED}."
        elif not self.names:
            reason = "Write a number, or a sum such as (45 − 33.5) / 2."
        else:
            try:
                reason = f"Write it as {self.names[find(token, self.names, 'name')]}."
            except TutorError as error:
                reason = str(error).replace(repr(token), repr(word[0]))
        return self.fault(token, reason, is_unfinished=not rest)
