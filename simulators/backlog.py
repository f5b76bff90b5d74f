"""What a terminal that dials out has yet to deliver."""

from .log import Log, Record


class Backlog:
    """The part of a log that no server has acknowledged. Acknowledging moves a mark, and erases nothing."""

    __slots__ = ("_furthest", "_log", "_mark", "_run")

    def __init__(self, log: Log) -> None:
        self._log = log
        self._mark = self._furthest = (log.wipes, 0)  # numbers start again after a wipe
        self._run = 0  # acknowledged since the backlog was last empty

    def _start(self) -> int:
        wipes, number = self._mark
        return max(0, number - self._log.first_number) if wipes == self._log.wipes else 0

    def __len__(self) -> int:
        return len(self._log.records) - self._start()

    def oldest(self, most: int) -> list[Record]:
        start = self._start()
        return self._log.records[start : start + most]

    def length_of_run(self) -> int:
        """The most records that any waiting one has had to wait for, itself included."""
        return len(self) + self._run if self else 0

    def acknowledge(self, record: Record) -> None:
        """Moves the mark past `record`, unless it has been wiped or overwritten on its way."""
        start, index = self._start(), record.number - self._log.first_number
        if start <= index and self._log.records[index : index + 1] == [record]:
            self.resume_at(record.number + 1)
            self._furthest = max(self._furthest, self._mark)
            self._run = self._run + index + 1 - start if self else 0

    def resume_at(self, number: int) -> None:
        self._mark = (self._log.wipes, number)

    def was_acknowledged(self, record: Record) -> bool:
        return (self._log.wipes, record.number) < self._furthest
