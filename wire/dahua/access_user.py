"""Users in the JSON of `AccessUser.cgi`, to and from the fields of the table `AccessControlCard`."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import WireError

BATCH = 10
_CARD_FIELDS = {
    "UserID": "UserID",
    "UserName": "CardName",
    "UserType": "UserType",
    "UserStatus": "CardStatus",
    "ValidFrom": "ValidDateStart",
    "ValidTo": "ValidDateEnd",
}
_ORDINARY_USER = 2


class _User(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    UserID: str
    UserName: str = ""
    UserType: int = Field(0, ge=0, le=5)
    UserStatus: int = Field(0, ge=0, le=1)
    ValidFrom: str = ""
    ValidTo: str = ""


class _Batch(BaseModel):
    model_config = ConfigDict(defer_build=True)

    UserList: list[_User] = Field(min_length=1, max_length=BATCH)


def decode_users(body: bytes) -> list[dict[str, str]]:
    try:
        users = _Batch.model_validate_json(body).UserList
    except ValidationError as error:
        raise WireError(f"not a list of users: {error.errors()[0]['msg']}") from None
    return [
        {_CARD_FIELDS[key]: str(value) for key, value in user.model_dump(exclude_unset=True).items()} for user in users
    ]


def encode_user(card: Mapping[str, str]) -> dict[str, object]:
    return {
        "UserID": card["UserID"],
        "UserName": card["CardName"],
        "UserType": int(card["UserType"]),
        "UserStatus": int(card["CardStatus"]),
        "Authority": _ORDINARY_USER,
        "Doors": [int(card["Doors[0]"])],
        "TimeSections": [int(card["TimeSections[0]"])],
        "ValidFrom": card["ValidDateStart"],
        "ValidTo": card["ValidDateEnd"],
    }
