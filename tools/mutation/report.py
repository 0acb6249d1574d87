"""Write the outcomes of a sample as Markdown."""

import tomllib
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from jinja2 import Template
from scipy.stats import binomtest
from tabulate import tabulate

from svspec.spec.cases import manifest
from svspec.spec.catalogue import PROFILES
from tools.mutation.records import Outcome

HERE = Path(__file__).parent
TARGET = 0.95
_RATE = ("Score", "95% interval")
#: Causes of failure in which the mutant gave no answer at all. Any other is a wrong answer.
NO_ANSWER = {
    "would not start": "would not start",
    "exception": "crashed",
    "crash": "crashed",
    "refused valid input": "crashed",  # NumPy raises ValueError too
    "hang": "ran out of time",
}


def read_notes() -> dict[tuple[str, str, str], dict]:
    """Return what survivors.toml says of each mutant that it lists."""
    notes = tomllib.loads((HERE / "survivors.toml").read_text(encoding="utf-8"))["survivor"]
    return {(note["file"], note["before"], note["after"]): note for note in notes}


def fate(outcome: Outcome, note: dict) -> str:
    if note.get("equivalent"):
        if outcome.tier or outcome.share:
            raise ValueError(f"listed as equivalent, yet an answer changed: {outcome.mutant.key}")
        return "equivalent"
    if outcome.killed:
        return NO_ANSWER.get(outcome.cause, "wrong answer")
    if outcome.tier:
        return "only warned of"
    if note.get("unreached") or not outcome.profiles:
        return "reached by no operation"
    return "within tolerance" if outcome.share else "no answer changed"


def score(caught: list[bool]) -> list[str]:
    """Return the count, the percentage and its 95% Wilson interval."""
    interval = binomtest(sum(caught), len(caught)).proportion_ci(method="wilson")
    return [
        f"{sum(caught)} of {len(caught)}",
        f"{sum(caught) / len(caught):.1%}",
        f"{interval.low:.1%} to {interval.high:.1%}",
    ]


def render(outcomes: list[Outcome], seed: int, population: int) -> str:
    notes = read_notes()
    fates = {each: fate(each, notes.get(each.mutant.key, {})) for each in outcomes}
    counted = [each for each in outcomes if fates[each] != "equivalent"]
    answering = [each for each in counted if each.cause not in NO_ANSWER]
    scores = {
        "Raw: killed": [each.killed for each in outcomes],
        "**Adjusted: killed**": [each.killed for each in counted],
        "**Adjusted: killed or warned of**": [bool(each.tier) for each in counted],
        "Killed, of the mutants in code that a must clause reaches": [
            each.killed for each in counted if each.binding
        ],
        "The same, by required operations alone (black box)": [
            each.tier == "required" for each in counted if each.binding
        ],
        "Killed or warned of, of those that neither crash nor hang": [
            bool(each.tier) for each in answering
        ],
    }
    by_profile = []
    for profile in PROFILES:
        if own := [each for each in counted if profile in each.profiles]:
            killed, noticed = [each.killed for each in own], [bool(each.tier) for each in own]
            by_profile.append([profile, *score(killed), *score(noticed)[1:]])
    warned = Counter(each.mutant.file for each in counted if each.tier == "should")
    survivors = [
        (fates[each], each.mutant, notes.get(each.mutant.key, {}).get("reason", "Not examined."))
        for each in sorted(outcomes, key=lambda each: each.mutant.key)
        if not each.tier
    ]
    template = Template((HERE / "report.md.j2").read_text(encoding="utf-8"), trim_blocks=True)
    return template.render(
        seed=seed,
        size=len(outcomes),
        population=population,
        tool=version("cosmic-ray"),
        vectors=manifest(),
        target=TARGET,
        killed=sum(each.killed for each in counted) / len(counted),
        noticed=sum(bool(each.tier) for each in counted) / len(counted),
        scores=_table(
            [[name, *score(each)] for name, each in scores.items()], "", "Mutants", *_RATE
        ),
        fates=_table(Counter(map(fates.get, outcomes)).most_common(), "Outcome", "Mutants"),
        profiles=_table(by_profile, "Profile", "Killed", *_RATE, "Or warned of", _RATE[1]),
        warned=warned.most_common(),
        survivors=survivors,
    )


def _table(rows: list, *headers: str) -> str:
    return tabulate(rows, headers, tablefmt="github")
