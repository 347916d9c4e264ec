"""What can be practised, or set on a worksheet."""

from iml_tutor.methods.registry import PROBLEMS, practice_topic, problem_format

LEVELS = {1: "first steps", 2: "the whole method", 3: "larger, and on your own"}
BASIC_TOPICS = ("importance", "pdp", "game", "shapley", "treeshap")
"""What a worksheet holds unless it is told otherwise, and what a mix starts with."""
TOPICS = list(PROBLEMS)


def topic_title(name: str) -> str:
    return problem_format(name).title


def lesson_that_mends(mistake: str, name: str) -> str:
    """A slip with the weights, say, belongs to the lesson on games, wherever it is made."""
    topic = practice_topic(name)
    if topic.builds_on and mistake not in topic.mistakes:
        return lesson_that_mends(mistake, topic.builds_on)
    return topic.lesson
