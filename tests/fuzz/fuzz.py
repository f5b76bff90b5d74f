"""Coverage-guided fuzzing: `pip install atheris`, then `python tests/fuzz/fuzz.py wire|scenario FOLDER [FLAGS]`.

The corpus in FOLDER is seeded from the bundled scenarios and from the bytes that they put on the wire. Add what it
finds to test_findings.py.
"""

import hashlib
import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))
with atheris.instrument_imports(include=["punchbench"]):
    from punchbench.conformance.targets.reference import ReferenceTarget
    from punchbench.scenarios.loader import bundled_files, select
    from punchbench.stage.wire_log import WireLog
    from support import decoders


def wire_seeds():
    writes = []
    WireLog.add = lambda log, captured: writes.append(captured.data)
    for script in select(tags=["field"]):
        ReferenceTarget().play(script, None)
    for data in writes:
        head, _, body = data.partition(b"\r\n\r\n")
        yield from (body or head, *(line.partition(b": ")[2] for line in head.split(b"\r\n")))


if __name__ == "__main__":
    name, corpus = sys.argv[1], Path(sys.argv[2])
    corpus.mkdir(exist_ok=True)
    for seed in wire_seeds() if name == "wire" else (path.read_bytes() for path in bundled_files().values()):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    atheris.Setup([sys.argv[0], *sys.argv[2:]], getattr(decoders, name))
    atheris.Fuzz()
