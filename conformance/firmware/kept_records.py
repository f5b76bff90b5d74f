"""The file of pushed records. An acknowledged record may exist nowhere else, and it holds personal data."""

import json
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

FORMAT = 1


class KeptRecords:
    """Earlier probes' records stay: the file is only appended to."""

    def __init__(self, path: Path, kind: str) -> None:
        self._kind = kind
        self.count = 0
        self._file = open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
        path.chmod(0o600)
        if self._file.seek(0, os.SEEK_END):
            self._file.seek(-1, os.SEEK_END)
            self._file.write(b"" if self._file.read(1) == b"\n" else b"\n")  # a crash may have cut the last line
        if sys.platform != "win32":
            folder = os.open(path.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)

    def keep(self, message: bytes) -> None:
        received = datetime.now(UTC).isoformat(timespec="seconds")
        entry = {"format": FORMAT, "kind": self._kind, "received": received}
        self._file.write(json.dumps(entry | {"message": message.decode(errors="surrogateescape")}).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
        self.count += 1

    def close(self) -> None:
        self._file.close()
