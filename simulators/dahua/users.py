"""The people who are enrolled, as both of the terminal's interfaces see them."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...wire.dahua import cgi
from ...wire.errors import WireError
from ..terminal import Terminal, User
from .calls import Coded

_LONGEST_TEXT = 32  # bytes
_COMPACT_DATE = re.compile(r"(\d{4})(\d\d)(\d\d) (\d\d)(\d\d)(\d\d)")
_DETAILS = {
    "CardNo": "",
    "CardStatus": "0",
    "CardType": "0",
    "Doors[0]": "0",
    "Password": "",
    "TimeSections[0]": "0",
    "UserType": "0",
    "ValidDateEnd": "2037-12-31 23:59:59",
    "ValidDateStart": "2000-01-01 00:00:00",
}


def _checked(fields: Mapping[str, str]) -> dict[str, str]:
    """The details among `fields`, in the form in which they are kept."""
    if any(len(fields.get(key, "").encode()) > _LONGEST_TEXT for key in ("CardName", "CardNo", "Password", "UserID")):
        raise WireError("a text is too long")
    details = {key: fields[key] for key in _DETAILS if key in fields}
    for key, value in details.items():
        if key.startswith("ValidDate"):
            details[key] = cgi.encode_time(cgi.decode_time(_COMPACT_DATE.sub(r"\1-\2-\3 \4:\5:\6", value)))
        elif _DETAILS[key]:
            details[key] = str(cgi.number(details, key))
    return details


class Users:
    """Fields go by the names of the table `AccessControlCard`."""

    __slots__ = ("_details", "_terminal", "last_token", "searches")

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._details: dict[str, dict[str, str]] = {}  # what the terminal model has no place for
        self.searches: dict[int, str | None] = {}  # the user that each open `AccessUser.cgi` search is limited to
        self.last_token = 0

    def card(self, user: str) -> str:
        """Someone who was enrolled at the terminal has a card made from their slot."""
        known = self._terminal.users.get(user)
        if known is None:
            return ""
        return self._details.get(user, {}).get("CardNo", f"{known.card or known.number:08X}")

    def matching(self, user: str | None, card: str | None = None) -> list[User]:
        users = self._terminal.users
        found = list(users.values()) if user is None else [users[user]] if user in users else []
        return found if card is None else [match for match in found if self.card(match.id) == card]

    def card_fields(self, user: User) -> dict[str, str]:
        own = {"CardName": user.name, "CardNo": self.card(user.id), "RecNo": str(user.number), "UserID": user.id}
        return _DETAILS | self._details.get(user.id, {}) | own

    def check(self, fields: Mapping[str, str], *, is_new: bool) -> None:
        user, card = fields.get("UserID", ""), _checked(fields).get("CardNo")
        if is_new and user in self._terminal.users:
            raise Coded(cgi.USER_TAKEN)
        if not user or not (is_new or user in self._terminal.users):
            raise WireError("no such user")
        if card and any(holder.id != user for holder in self.matching(None, card)):
            raise Coded(cgi.CARD_TAKEN)

    def put(self, fields: Mapping[str, str]) -> User:
        """Takes fields that `check` has passed. Those left out stay as they are."""
        is_new = fields["UserID"] not in self._terminal.users
        user = self._terminal.enrol(fields["UserID"])
        self._details[user.id] = ({"CardNo": ""} if is_new else self._details.get(user.id, {})) | _checked(fields)
        self._terminal.put_user(replace(user, name=fields.get("CardName", user.name)), "connector")
        return user

    def forget(self, user: str) -> None:
        self._details.pop(user, None)

    def remove(self, *users: str) -> None:
        for user in users:
            self.forget(user)
            self._terminal.delete_user(user, "connector")
