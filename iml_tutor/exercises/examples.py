"""The example problems that ship with the tutor."""

from importlib.resources import files
from pathlib import Path

from iml_tutor.core.errors import choose
from iml_tutor.core.replacing import OutputFormat, reserve
from iml_tutor.core.saving import refused


def examples() -> dict[str, str]:
    """Each example's text, by its name."""
    paths = sorted((files("iml_tutor.datasets") / "problems").iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".toml"): path.read_text(encoding="utf-8") for path in paths}


def copy_example(name: str, destination: Path | None, *, force: bool = False) -> Path:
    texts = examples()
    name = choose(name.removesuffix(".toml"), list(texts), "example")
    path = destination or Path()
    with refused(path):
        path = path / f"{name}.toml" if path.is_dir() else path
    kind = OutputFormat("copy of an example", [".toml"], lambda text: text in texts.values())
    reserve(path, kind, force=force)(texts[name])
    return path
