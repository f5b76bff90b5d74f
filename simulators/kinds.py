"""The kinds of terminal. Each is imported when first asked for, which keeps start-up quick."""

from functools import cache
from importlib import import_module
from typing import Any

from ..wire.punches import Kind
from .simulator import Simulator

KINDS: dict[Kind, str] = {
    "zkteco": "zkteco.simulator:ZktecoSimulator",
    "zkteco_adms": "zkteco.adms:AdmsSimulator",
    "hikvision": "hikvision.simulator:HikvisionSimulator",
    "dahua": "dahua.simulator:DahuaSimulator",
    "push_terminal": "push_terminal.simulator:PushTerminalSimulator",
}


@cache
def simulator_type(kind: Kind) -> type[Simulator[Any]]:
    module, _, name = KINDS[kind].partition(":")
    found: type[Simulator[Any]] = getattr(import_module(f".{module}", __package__), name)
    return found
