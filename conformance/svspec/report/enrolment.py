"""Say what was enrolled, and how well its threshold did."""

import textwrap
from pathlib import Path

from msgspec import to_builtins

from svspec.formats.model_file import Model
from svspec.text import one_line


def enrolment_record(model: Model, path: Path) -> dict[str, object]:
    """Return everything but the models themselves, for JSON."""
    names = "kind", "codebooks", "corpus", "seed", "held_out", "limits", "errors"
    about = {name: to_builtins(getattr(model, name)) for name in names}
    return {"format": 1, "output": str(path), "customers": list(model.customers), **about}


def enrolment_text(model: Model, path: Path) -> str:
    """Return the summary for a terminal."""
    lines = [one_line(f"Wrote {path}: kind {model.kind}; {model.corpus}")]
    if model.codebooks:
        origin = "substitutes, not ETSI's" if model.codebooks.substitute else "the user's"
        lines.append(f"Codebooks {model.codebooks.digest[:12]} ({origin})")
    names = f"{len(model.customers)} customers: {', '.join(sorted(model.customers))}"
    lines += textwrap.wrap(one_line(names), 100, subsequent_indent="  ", break_on_hyphens=False)
    lines.append(f"Threshold {model.limits.threshold:.3f}. On the corpus's test sentences:")
    for group, errors in model.errors.items():
        accepted = _share(errors.false_acceptances, errors.false_claims)
        rejected = _share(errors.false_rejections, errors.true_claims)
        lines.append(f"  {group:7} false accepts {accepted}, false rejects {rejected}")
    return "\n".join(lines)


def _share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({count / total:.1%})" if total else "not measured"
