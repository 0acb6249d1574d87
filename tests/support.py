"""What many tests need: the command line, and things that may be absent on this machine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parent.parent
SHARED = Path(os.environ.get("SVSPEC_SHARED", REPOSITORY.parent / "shared"))


def need(present, what):
    """Skip visibly without ``what``, or fail where SVSPEC_REQUIRE_ALL is set, as in CI."""
    if not present:
        stop = pytest.fail if os.environ.get("SVSPEC_REQUIRE_ALL") else pytest.skip
        stop(f"needs {what}")


def shared(relative):
    """Return a path in the folder of licensed test data, which lies outside the repository."""
    need((SHARED / relative).exists(), f"{relative} in the shared test data")
    return SHARED / relative


def program(name):
    need(shutil.which(name), f"the program {name}")
    return shutil.which(name)


def svspec(*arguments, **options):
    """Run the command line as a user does."""
    command = [sys.executable, "-m", "svspec", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
