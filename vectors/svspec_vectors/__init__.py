"""Data of the specification: golden cases, published tables and stored baselines."""

from pathlib import Path

ROOT = Path(__file__).parent
