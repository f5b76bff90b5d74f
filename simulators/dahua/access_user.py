"""The newer way to read and change users: `AccessUser.cgi`."""

from ...wire.dahua import cgi
from ...wire.dahua.access_user import BATCH, decode_users, encode_user
from ...wire.errors import WireError
from .calls import Call, Coded, Routes

_LARGEST_PAGE = 20
_OPEN_SEARCHES = 32


def _start(call: Call) -> bytes:
    users, only = call.device.users, call.query.get("Condition.UserID")
    users.last_token += 1
    users.searches.pop(users.last_token - _OPEN_SEARCHES, None)
    users.searches[users.last_token] = only
    return cgi.json_reply({"Token": users.last_token, "Total": len(users.matching(only)), "Caps": _LARGEST_PAGE})


def _token(call: Call) -> int:
    token = cgi.number(call.query, "Token")
    if token not in call.device.users.searches:
        raise WireError("no such search")
    return token


def _next(call: Call) -> bytes:
    users = call.device.users
    offset, count = cgi.number(call.query, "Offset"), min(cgi.number(call.query, "Count"), _LARGEST_PAGE)
    page = users.matching(users.searches[_token(call)])[offset : offset + count]
    return cgi.json_reply({"Info": [encode_user(users.card_fields(user)) for user in page]})


def _stop(call: Call) -> bytes:
    del call.device.users.searches[_token(call)]
    return cgi.OK


def _named(call: Call) -> list[str]:
    named = call.listed("UserIDList")
    if not 1 <= len(named) <= BATCH or any(user not in call.device.terminal.users for user in named):
        raise WireError("name one to ten users who exist")
    return named


def _list(call: Call) -> bytes:
    text = ""
    for index, user in enumerate(_named(call)):
        fields = encode_user(call.device.users.card_fields(call.device.terminal.users[user]))
        flat = dict(
            (f"{key}[0]", value[0]) if isinstance(value, list) else (key, value) for key, value in fields.items()
        )
        text += cgi.encode_lines(flat, f"Users[{index}].")
    return cgi.reply(text)


def _put(call: Call) -> bytes:
    users, batch = call.device.users, decode_users(call.body)
    if len({fields["UserID"] for fields in batch}) < len(batch):
        raise Coded(cgi.USER_TAKEN)
    for fields in batch:
        users.check(fields, is_new=call.query["action"] == "insertMulti")
    for fields in batch:
        users.put(fields)
    return cgi.OK


def _remove(call: Call) -> bytes:
    call.device.users.remove(*(call.device.terminal.users if call.query["action"] == "removeAll" else _named(call)))
    return cgi.OK


ROUTES: Routes = {
    ("AccessUser", "startFind"): _start,
    ("AccessUser", "doFind"): _next,
    ("AccessUser", "stopFind"): _stop,
    ("AccessUser", "list"): _list,
    ("AccessUser", "insertMulti"): _put,
    ("AccessUser", "updateMulti"): _put,
    ("AccessUser", "removeMulti"): _remove,
    ("AccessUser", "removeAll"): _remove,
}
