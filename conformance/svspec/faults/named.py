"""Any fault as a candidate for the command line: ``svspec check svspec.faults.named:NAME``."""

from types import SimpleNamespace

from svspec.faults.registry import faults


def __getattr__(name: str) -> SimpleNamespace:
    if not name.startswith("_"):
        for fault in faults():
            if fault.name == name:
                return fault.implementation()
    raise AttributeError(f"there is no fault named {name}")
