"""Rebuild the vectors from their sources: ``python -m tools.vectors check|update [PROFILE…]``."""

import argparse
import hashlib
import importlib
import pkgutil
import sys
from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np

from svspec.formats.atomic import write_text
from svspec.spec.cases import CASES, MANIFEST, Case, Manifest, format_cases, manifest, read_cases
from svspec.spec.catalogue import PROFILES
from svspec_vectors import ROOT
from tools.vectors.authoring import property_cases
from tools.vectors.schema import schema_text, table_text


def built_cases(profile: str) -> list[Case]:
    package = importlib.import_module(f"tools.vectors.{profile}")
    cases = list(property_cases(profile))
    for each in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{each.name}")
        cases += module.cases() if hasattr(module, "cases") else []
    return cases


def same_numbers(old: dict, new: dict) -> bool:
    """Say whether two sets of arrays differ by no more than two machines' rounding does."""
    return old.keys() == new.keys() and all(
        old[name].shape == new[name].shape
        and np.allclose(old[name], new[name], rtol=1e-10, atol=1e-10, equal_nan=True)
        for name in old
    )


def same_case(old: Case, new: Case) -> bool:
    bare = {"arguments": {}, "expected": {}, "preceded_by": ()}
    old_numbers, new_numbers = ([c.arguments, c.expected, *c.preceded_by] for c in (old, new))
    return (
        msgspec.structs.replace(old, **bare) == msgspec.structs.replace(new, **bare)
        and len(old_numbers) == len(new_numbers)
        and all(map(same_numbers, old_numbers, new_numbers))
    )


def built_files(profile: str) -> dict[Path, str | None]:
    """Return the text that each of a profile's files should have, or None if it should go."""
    existing = sorted((CASES / profile).glob("*.json"))
    stored = {case.id: case for path in existing for case in read_cases(path)}
    by_subject = defaultdict(list)
    for case in built_cases(profile):
        unchanged = case.id in stored and same_case(stored[case.id], case)
        by_subject[case.subject].append(stored[case.id] if unchanged else case)
    return {
        **dict.fromkeys(existing),
        **{CASES / profile / f"{name}.json": format_cases(c) for name, c in by_subject.items()},
        ROOT / "operations" / f"{profile}.json": table_text(profile),
    }


def manifest_text(version: str) -> str:
    paths = sorted([*CASES.glob("*/*.json"), *ROOT.glob("operations/*.json")])
    files = {
        p.relative_to(ROOT).as_posix(): hashlib.sha256(p.read_bytes()).hexdigest() for p in paths
    }
    return msgspec.json.format(msgspec.json.encode(Manifest(1, version, files))).decode() + "\n"


def bring_up_to_date(files: dict[Path, str | None], *, write: bool) -> list[Path]:
    """Return the files that are not as they should be, and mend them if ``write``."""
    stale = [
        path
        for path, text in files.items()
        if text != (path.read_text(encoding="utf-8") if path.exists() else None)
    ]
    for path in stale if write else []:
        path.unlink() if files[path] is None else write_text(path, files[path])
    return stale


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "update"])
    parser.add_argument("profiles", nargs="*", default=PROFILES)
    options = parser.parse_args()
    write = options.action == "update"

    stale = bring_up_to_date({ROOT / "schema.json": schema_text()}, write=write)
    for profile in options.profiles:
        stale += bring_up_to_date(built_files(profile), write=write)
    stale += bring_up_to_date({MANIFEST: manifest_text(manifest().version)}, write=write)
    for path in stale:
        print("updated" if write else "drifted", path.relative_to(ROOT).as_posix())
    return 1 if stale and not write else 0


if __name__ == "__main__":
    sys.exit(main())
