"""Writing files so that nothing is lost: whole or not at all, and never over somebody's work."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from iml_tutor.errors import TutorError

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2
EXCEL_MARK = "\N{BYTE ORDER MARK}"  # without it, Excel takes a CSV for the local code page
LARGEST_OUTPUT = 500_000_000
SECONDS_UNTIL_A_LOCK_IS_STALE = 5
_FORMAT = re.compile(
    r"(?i)\.([ct]sv|xls[xmb]?|od[stp]|docx?|pptx?|rtf|pdf|html?|xml|json|toml|ya?ml|md|tex|ipynb"
    r"|py|r|png|jpe?g|gif|svg|zip|gz|tar|7z|parquet|feather|sqlite|db|joblib|pkl|pickle)"
)
_SEAL = re.compile(r"<!-- iml-tutor (.*), checksum \w+ -->\n")


# What may be replaced


class Kind(NamedTuple):
    """What a command writes."""

    noun: str
    suffixes: Sequence[str]
    is_untouched: Callable[[str], bool]
    """Whether a file's text is such an output, as it was written."""


def reserve(
    path: Path, kind: Kind, inputs: Sequence[Path] = (), *, force: bool = False
) -> Callable[[str], None]:
    """Refuses now, before the work begins. The function that it returns saves the text."""

    def insist() -> None:
        insist_on_writable(path, inputs)
        if not force:
            insist_on_suffix(path, kind.noun, kind.suffixes)
            if (text := text_at(path)) and not kind.is_untouched(text):
                raise in_the_way(path, f"is no {kind.noun}, or has been edited")

    def write(text: str) -> None:
        insist()  # again, as the work may have taken minutes
        save(path, text)

    insist()
    return write


def reserve_report(
    path: Path, inputs: Sequence[Path] = (), *, force: bool = False
) -> Callable[[str], None]:
    write = reserve(path, Kind("report", [".html", ".htm"], _is_report), inputs, force=force)
    return lambda html: write(sealed(html, "report"))


def _is_report(text: str) -> bool:
    """The reports of the first release have no seal, and are known by how they begin and end."""
    beginning = (
        r'<!DOCTYPE html>\n<html lang="en"><head>.*\n.*\n<title>(How the model predicts.*)</title>'
        r'\n<style>[^<]*</style></head>\n<body class="iml">\n<h1>\1</h1>\n<dl>.*</dl>\n'
        r'<div class="part">\n<h2>The features</h2>\n'
    )
    end = (
        r"<h2>Library checks</h2>\n"
        r"(<p>Turned off: [^<]*</p>\n|<table>.*\n(<tr>.*\n)*</tbody></table>\n)"
        r'(<p><span class="faint">.*\n)*</div>\n</body></html>\n\Z'
    )
    return seal_of(text) == "report" or bool(re.match(beginning, text) and re.search(end, text))


def sealed(markup: str, label: str) -> str:
    """HTML or XML with a comment as its second line, by which any later edit can be told."""
    declaration, _, rest = markup.partition("\n")
    return f"{declaration}\n<!-- iml-tutor {label}, checksum {checksum(markup)} -->\n{rest}"


def seal_of(text: str) -> str:
    """The label that it was sealed with; nothing if it has none, or has been edited."""
    seal = _SEAL.search(text)
    return seal[1] if seal and sealed(_SEAL.sub("", text, count=1), seal[1]) == text else ""


def checksum(text: str) -> str:
    return hashlib.sha256(_encoded(text)).hexdigest()[:10]


def text_at(path: Path) -> str:
    """What writing there would replace."""
    with refused(path):
        if not path.is_file() or is_stream(path):
            return ""
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(min(path.stat().st_size, LARGEST_OUTPUT))


def in_the_way(path: Path, why: str) -> TutorError:
    return TutorError(
        f"{path} is there already, and {why}. Choose another name, or replace it with --force."
    )


def insist_on_suffix(path: Path, noun: str, suffixes: Sequence[str]) -> None:
    if _FORMAT.fullmatch(path.suffix) and path.suffix.lower() not in suffixes:
        fitting = path.with_suffix(suffixes[0])
        raise TutorError(f"A {noun} is no {path.suffix} file. Name it {fitting}, not {path}.")


def insist_on_writable(path: Path, inputs: Sequence[Path] = ()) -> None:
    """What not even --force allows."""
    with refused(path):
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise TutorError(f"{path} is one of the inputs. Choose another name for the output.")
        if is_stream(path):
            return
        target = _target(path)
        if not target.parent.is_dir() or (os.path.lexists(target) and not target.is_file()):
            raise TutorError(f"{path} cannot be written. Name a file in a folder that exists.")
        if not os.access(target.parent, os.W_OK):
            raise TutorError(f"{path} is in a read-only folder. Choose another place.")
        insist_on_not_read_only(path)


def insist_on_not_read_only(path: Path) -> None:
    # The system lets root write anything, and lets anybody rename a file over a read-only one.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise TutorError(f"{path} is read-only. Make it writable, or choose another name.")


def is_stream(path: Path) -> bool:
    """Such as /dev/null or a pipe, which is written into and never replaced."""
    with refused(path):
        return path.is_char_device() or path.is_fifo() or descriptor_of(path) is not None


def descriptor_of(path: Path) -> int | None:
    """/dev/stdout leads to an ordinary file when the shell redirects it."""
    for descriptor in (STANDARD_OUTPUT, STANDARD_ERROR):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return None if path == Path(os.devnull) else descriptor
    return None


# Whole or not at all


def save(path: Path, text: str) -> None:
    """If anything goes wrong, what was at `path` before is still there."""
    if is_stream(path):
        descriptor = descriptor_of(path)
        with (
            refused(path),
            suppress(BrokenPipeError),  # the reader has had enough, as `head` does
            os.fdopen(os.dup(descriptor), "wb") if descriptor else path.open("wb") as stream,
        ):
            stream.write(_encoded(text))
    else:
        with all_or_none() as changes:
            changes.write(path, text)


class Changes:
    """Files to write and to remove. Until `all_or_none` ends, there are only drafts."""

    def __init__(self, undo: ExitStack) -> None:
        self._undo = undo
        self._drafts: dict[Path, Path] = {}
        self._unwanted: list[Path] = []

    def write(self, path: Path, text: str) -> None:
        with refused(path):
            self._make_folder(path.parent)
            insist_on_writable(path)
            target = _target(path)
            draft = self._drafts[target] = _beside(target)
            self._undo.callback(draft.unlink, missing_ok=True)
            with draft.open("xb") as file:
                if replaces := target.exists():
                    shutil.copymode(target, draft)
                file.write(_encoded(text))
                if replaces:
                    file.flush()
                    os.fsync(file.fileno())

    def remove(self, path: Path) -> None:
        insist_on_writable(path)
        self._unwanted.append(path)

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            folder.mkdir()
            self._undo.callback(_remove_if_empty, folder)

    def carry_out(self) -> None:
        """Old files step aside until the last new one is in place. That one takes a single step."""
        old = [self._set_aside(path) for path in self._unwanted]
        for number, (target, draft) in enumerate(self._drafts.items(), 1):
            with refused(target):
                if not target.exists():
                    self._undo.callback(target.unlink, missing_ok=True)
                elif number < len(self._drafts):
                    old.append(self._set_aside(target))
                draft.replace(target)
        self._undo.pop_all()
        for path in old:
            with suppress(OSError):
                path.unlink()
                _remove_if_empty(path.parent)

    def _set_aside(self, path: Path) -> Path:
        with refused(path):
            aside = path.replace(_beside(path))
        self._undo.callback(aside.replace, path)
        return aside


@contextmanager
def all_or_none() -> Iterator[Changes]:
    """After an error or an interruption, every file and folder is as it was."""
    with ExitStack() as undo:
        changes = Changes(undo)
        yield changes
        changes.carry_out()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One program at a time reads the file, changes it and saves it."""
    lock = _target(path).with_name(".iml-tutor.lock")
    stale = time.monotonic() + SECONDS_UNTIL_A_LOCK_IS_STALE
    with refused(path):
        while time.monotonic() < stale:
            with suppress(FileExistsError):
                lock.touch(exist_ok=False)
                break
            time.sleep(0.005)
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)


def _target(path: Path) -> Path:
    """A link stays, and the file that it leads to is replaced."""
    return Path(os.path.realpath(path))


def _beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.part")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # a file's name need not be valid Unicode


@contextmanager
def refused(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TutorError(
            f"{path} cannot be written ({error.strerror}). Choose another place."
        ) from error
