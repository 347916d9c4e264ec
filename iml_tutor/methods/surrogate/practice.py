"""No practice topic yet."""

from iml_tutor.methods.parts import Topic

TOPICS: dict[str, Topic] = {}
