"""The words that every protocol's codes are translated to and from."""

from typing import Literal

Direction = Literal["in", "out", "none"]
Method = Literal["finger", "face", "card", "password"]
Kind = Literal["zkteco", "zkteco_adms", "hikvision", "dahua", "push_terminal"]
