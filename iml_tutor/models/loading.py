"""A user's model, from a Python file or a saved one."""

import importlib.util
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from iml_tutor.core.errors import TutorError, at, choose
from iml_tutor.models.black_box import blamed
from iml_tutor.models.user_model import UserModel, is_model


def load_model(text: str, *, trust: bool) -> UserModel:
    """From FILE.py:name, or from a saved file."""
    file, _, name = text.rpartition(":")
    is_code = file.lower().endswith(".py")
    path = Path(file if is_code else text)
    if not is_code and path.suffix.lower() == ".py":
        raise TutorError(f"Name the function too, as in --model {text}:predict.")
    if not (is_code or trust):
        raise TutorError(
            f"Loading {path} can run any code that it holds, so it was not opened. "
            "If you made it, or trust whoever did, add --trust."
        )
    if not path.is_file():
        raise TutorError(f"There is no model file {path}. Check its name.")
    with blamed(f"Loading {path}"), redirect_stdout(sys.stderr):
        if is_code:
            thing = _from_code(path, name)
        else:
            import joblib

            thing = joblib.load(path)
    return UserModel(thing, text, path, ("--model", text, *(["--trust"] if not is_code else [])))


def _from_code(path: Path, name: str) -> Any:
    sys.path.append(str(path.resolve().parent))  # for the modules beside it
    spec = importlib.util.spec_from_file_location(f"given_{path.stem}", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    offered = [n for n, thing in vars(module).items() if is_model(thing) and n[:2] != "__"]
    if not offered:
        raise TutorError(f"{path} holds no function.")
    with at(str(path)):
        return vars(module)[choose(name, offered, "function")]
