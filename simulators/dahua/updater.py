"""The older way to change users, and to clear a table: `recordUpdater.cgi`."""

from ...wire.dahua import cgi
from ...wire.dahua.records import LOG_TABLE, USER_TABLE
from ...wire.errors import WireError
from .calls import Call, Routes
from .users import Users


def _users(call: Call) -> Users:
    if call.query.get("name") != USER_TABLE:
        raise call.unknown_table()
    return call.device.users


def _numbered(call: Call) -> str:
    number = cgi.number(call.query, "recno")
    for user in _users(call).matching(None):
        if user.number == number:
            return user.id
    raise WireError("no such record")


def _insert(call: Call) -> bytes:
    users = _users(call)
    if not (call.device.firmware.card_insert and call.query.get("CardNo")):
        raise WireError("a card is needed")
    users.check(call.query, is_new=True)
    return cgi.reply(f"RecNo={users.put(call.query).number}\r\n")


def _update(call: Call) -> bytes:
    users, fields = _users(call), {**call.query, "UserID": _numbered(call)}
    users.check(fields, is_new=False)
    users.put(fields)
    return cgi.OK


def _remove(call: Call) -> bytes:
    _users(call).remove(_numbered(call))
    return cgi.OK


def _clear(call: Call) -> bytes:
    if call.query.get("name") == LOG_TABLE:
        call.device.wipe("connector")
    else:
        _users(call).remove(*call.device.terminal.users)
    return cgi.OK


ROUTES: Routes = {
    ("recordUpdater", "insert"): _insert,
    ("recordUpdater", "update"): _update,
    ("recordUpdater", "remove"): _remove,
    ("recordUpdater", "clear"): _clear,
}
