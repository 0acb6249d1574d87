"""A candidate as the user names it. Unlike a running one, this can be sent to a worker."""

import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svspec.candidates import DEFAULT_TIMEOUT
from svspec.candidates.base import Candidate
from svspec.candidates.process import ProcessCandidate
from svspec.candidates.reference import reference_candidate
from svspec.errors import InputError
from svspec.formats.candidate_file import read_expected_failures
from svspec.spec.catalogue import PROFILES


@dataclass(frozen=True)
class CandidateSource:
    """``reference``, ``file.py[:object]`` or ``package.module[:object]``, or else a command."""

    target: str = "reference"
    command: str | None = None
    #: Seconds allowed for each call.
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        if self.command is not None and self.target != "reference":
            raise InputError("name a Python candidate or give --command, not both")
        if not self.timeout > 0:
            raise InputError("--timeout must be a positive number of seconds")

    @property
    def is_reference(self) -> bool:
        """Whether this is the reference itself."""
        return self.command is None and self.target == "reference"

    @property
    def file(self) -> Path | None:
        """The candidate's file, if it is named by one."""
        location, _ = split_target(self.target)
        return Path(location) if location.endswith(".py") else None

    @property
    def arguments(self) -> list[str]:
        """The words that name this candidate to ``svspec check``."""
        words = [self.target] if self.command is None else ["--command", self.command]
        return words + ["--timeout", f"{self.timeout:g}"] * (self.timeout != DEFAULT_TIMEOUT)

    def expected_failures(self, config: Path | None) -> dict[str, str]:
        """Return the expected failures in ``config``, or else in file.toml beside file.py."""
        if config is None and self.file and self.file.with_suffix(".toml").is_file():
            config = self.file.with_suffix(".toml")
        return read_expected_failures(config) if config else {}

    def open(self, profiles: Sequence[str] = PROFILES) -> Candidate:
        """Start the candidate. The reference loads only ``profiles``."""
        if self.command is not None:
            return ProcessCandidate(_split_command(self.command), self.timeout)
        if self.is_reference:
            return reference_candidate(profiles)
        if self.file and not self.file.is_file():
            raise InputError(f"there is no file {self.file}")
        location, _ = split_target(self.target)
        if not self.file and not _is_importable(location):
            raise InputError(
                f"{location!r} is no Python file, package or module; a program needs --command"
            )
        # -P keeps files in the working directory from shadowing the host's own imports.
        host = [sys.executable, "-P", "-m", "svspec.candidates.host", self.target]
        return ProcessCandidate(host, self.timeout)


def split_target(target: str) -> tuple[str, str]:
    """Split off ``:object``, without taking a Windows drive letter for it."""
    location, colon, attribute = target.rpartition(":")
    return (location, attribute) if colon and attribute.isidentifier() else (target, "")


def _is_importable(location: str) -> bool:
    """Tell a package's folder or a module's name from the path of anything else."""
    is_name = re.fullmatch(r"[\w-]+(\.[\w-]+)*", location) is not None
    is_other_file = "." in location and Path(location).is_file()
    return Path(location, "__init__.py").is_file() or (is_name and not is_other_file)


def _split_command(command: str) -> list[str] | str:
    if not command.strip():
        raise InputError("--command is empty")
    try:
        return command if sys.platform == "win32" else shlex.split(command)
    except ValueError as error:
        raise InputError(f"--command cannot be split into words: {error}") from error
