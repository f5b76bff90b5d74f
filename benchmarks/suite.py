"""The bundled suite and the proofs, as a user runs them."""

import subprocess
from collections.abc import Iterator

from measuring import PUNCHBENCH, Figure, median_of, seconds_for


def measure() -> Iterator[Figure]:
    for command in ("run", "prove"):

        def once(command: str = command) -> None:
            subprocess.run([*PUNCHBENCH, command, "--jobs", "2"], check=True, capture_output=True)

        seconds = median_of(3, lambda: seconds_for(once))
        yield Figure(f"`punchbench {command}` on 2 cores", f"{seconds:.1f} s", "", "under 30 s", seconds < 30)
