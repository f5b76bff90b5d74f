"""Prints each figure beside its baseline, as rows of a Markdown table. Name modules to run only those."""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    sources = {path.stem: path.read_text() for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))}
    print("| Work | Measured | Baseline | Target | Met |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or [name for name, source in sources.items() if "\ndef measure(" in source]:
        for figure in import_module(name).measure():
            met = {True: "yes", False: "**no**", None: ""}[figure.met]
            print(f"| {figure.work} | {figure.measured} | {figure.baseline} | {figure.target} | {met} |", flush=True)
