"""Carries out a server's commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ....timebase.moments import parse_wall
from ....wire.zkteco.adms.commands import Command, Return, encode_result
from ....wire.zkteco.adms.handshake import Options
from ....wire.zkteco.adms.text import pairs_of
from ....wire.zkteco.adms.uploads import Operation
from ....wire.zkteco.times import decode_time
from ...log import Record

if TYPE_CHECKING:
    from .simulator import AdmsSimulator

Arguments = dict[str, str]
_OPTION_LIMIT = 256


def _span(unit: "AdmsSimulator", given: Arguments) -> list[Record]:
    start, end = parse_wall(given["StartTime"]), parse_wall(given["EndTime"])
    return [record for record in unit.terminal.log.records if start <= record.stamp <= end]


def _query_log(unit: "AdmsSimulator", given: Arguments) -> None:
    records = _span(unit, given)
    if not unit.terminal.log.records:
        raise ValueError("the log is empty")
    unit.uploader.asked_for = list(dict.fromkeys(unit.uploader.asked_for + records))


def _verify_sum(unit: "AdmsSimulator", given: Arguments) -> str:
    return f"&StartTime={given['StartTime']}&EndTime={given['EndTime']}&AttlogSum={len(_span(unit, given))}"


def _clear_log(unit: "AdmsSimulator", given: Arguments) -> None:
    unit.terminal.wipe("connector")
    unit.uploader.asked_for.clear()


def _clear_data(unit: "AdmsSimulator", given: Arguments) -> None:
    _clear_log(unit, given)
    for user in list(unit.terminal.users):
        unit.terminal.delete_user(user, "connector")
    unit.uploader.log_operation(Operation.CLEAR_DATA)


def _set_option(unit: "AdmsSimulator", given: Arguments) -> None:
    if "DateTime" in given:
        if (wall := decode_time(int(given["DateTime"]) % 2**32)) is None:
            raise ValueError("no such date")
        if unit.firmware.set_time == "obeyed":
            unit.terminal.set_screen(wall, "connector")
        return
    options = {**unit.client.options.given, **given}
    if not given or len(options) > _OPTION_LIMIT:
        raise ValueError("no option, or too many")
    unit.client.options = Options(options)
    unit.terminal.witness.changed("options", "connector")


def _info(unit: "AdmsSimulator", given: Arguments) -> str:
    terminal = unit.terminal
    facts = {
        "~SerialNumber": terminal.serial,
        "UserCount": len(terminal.users),
        "TransactionCount": len(terminal.log.records),
        "PushVersion": "2.4.1",
    }
    return "".join(f"\n{key}={value}" for key, value in facts.items())


def _reboot(unit: "AdmsSimulator", given: Arguments) -> None:
    unit.terminal.witness.changed("restart", "connector")
    unit.uploader.log_operation(Operation.POWER_ON)
    unit.forget_handshake()


def _update_user(unit: "AdmsSimulator", given: Arguments) -> None:
    privilege = int(given.get("Pri") or 0)
    user = unit.terminal.enrol(unit.wire_user(unit.firmware, given["PIN"]))
    user.name, user.privilege = given.get("Name", user.name), privilege
    unit.terminal.put_user(user, "connector")


def _query_users(unit: "AdmsSimulator", given: Arguments) -> None:
    users = (user for user in unit.terminal.users.values() if given.get("PIN", user.id) == user.id)
    unit.uploader.operations += [f"USER PIN={user.id}\tName={user.name}\tPri={user.privilege}\n" for user in users]


# How a command starts, the word in its result, and what it does. That may return more for the result.
_COMMANDS: list[tuple[str, str, Callable[["AdmsSimulator", Arguments], str | None]]] = [
    ("DATA QUERY ATTLOG", "DATA", _query_log),
    ("DATA QUERY USERINFO", "DATA", _query_users),
    ("DATA UPDATE USERINFO", "DATA", _update_user),
    ("DATA DELETE USERINFO", "DATA", lambda unit, given: unit.terminal.delete_user(given["PIN"], "connector")),
    ("VERIFY SUM ATTLOG", "VERIFY SUM", _verify_sum),
    ("CHECK", "CHECK", lambda unit, given: unit.forget_handshake()),
    ("LOG", "LOG", lambda unit, given: unit.uploader.upload_now()),
    ("CLEAR LOG", "CLEAR_LOG", _clear_log),
    ("CLEAR DATA", "CLEAR_DATA", _clear_data),
    ("SET OPTION", "SET OPTION", _set_option),
    ("SET OPTIONS", "SET OPTIONS", _set_option),
    ("RELOAD OPTIONS", "RELOAD OPTIONS", lambda unit, given: None),
    ("INFO", "INFO", _info),
    ("REBOOT", "REBOOT", _reboot),
]


def carry_out(unit: "AdmsSimulator", command: Command) -> str:
    """Returns the result's line."""
    for start, word, action in _COMMANDS:
        if f"{command.text} ".startswith(f"{start} "):
            try:
                more = action(unit, pairs_of(command.text[len(start) :].split("\t")))
            except (KeyError, ValueError):
                return encode_result(command, Return.BAD_ARGUMENT, word)
            return encode_result(command, Return.DONE, word, more or "")
    return encode_result(command, Return.UNSUPPORTED, command.text.partition(" ")[0])
