"""Servers, environments and scripts for the tests, the benchmark and the demo."""

from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
