"""The reference reader against pyzk, pulling a big log from the same unpaced terminal in another process."""

import time
from collections.abc import Iterator

from measuring import Figure, median_of, seconds_for, served
from zk import ZK

from punchbench.connector.config import TerminalConfig
from punchbench.connector.readers.reader import START_OF_LOG
from punchbench.connector.readers.zkteco import ZktecoReader
from punchbench.network.sockets import SocketNetwork, run_on_sockets
from punchbench.runtime.parts import standard_parts

RECORDS = 100_000
SITE = f"terminals: {{gate: {{kind: zkteco, firmware: {{pacing: 0s}}, older: {{punches: {RECORDS}, users: 200}}}}}}"


async def ours(terminal: TerminalConfig) -> float:
    started = time.perf_counter()
    reader = ZktecoReader(terminal, SocketNetwork(), 30, standard_parts)
    await reader.open()
    await reader.read_clock()
    entries, _ = await reader.after(START_OF_LOG)
    await reader.close()
    assert len(entries) == RECORDS
    return time.perf_counter() - started


def theirs(terminal: TerminalConfig) -> None:
    connection = ZK(terminal.host, terminal.port, timeout=30, ommit_ping=True).connect()
    assert len(connection.get_attendance()) == RECORDS
    connection.disconnect()


def measure() -> Iterator[Figure]:
    with served(SITE) as (_, site):
        terminal = TerminalConfig.model_validate(site["gate"])
        fast = median_of(5, lambda: run_on_sockets(ours(terminal)))
        slow = median_of(3, lambda: seconds_for(lambda: theirs(terminal)))
    work = f"The reference reader pulling {RECORDS:,} ZKTeco records"
    yield Figure(
        work, f"{fast:.2f} s ({slow / fast:.0f}x faster)", f"pyzk {slow:.1f} s", "10x faster", slow >= 10 * fast
    )
