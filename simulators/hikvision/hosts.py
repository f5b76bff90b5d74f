"""`/ISAPI/Event/notification/httpHosts`: the two listeners that a terminal can push to."""

import asyncio
import re
from dataclasses import dataclass
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, Literal
from xml.etree.ElementTree import Element

from ...network.interface import Address
from ...wire.hikvision import status
from ...wire.hikvision.documents import texts_of
from ...wire.hikvision.notifications import ACCESS_EVENT, encode_push
from ...wire.hikvision.status import Refusal
from ..http_terminal import Stream
from ..log import Record
from ..uploads import Post, Receiver, Uploader
from .alerts import event_alert, push_heartbeat
from .calls import Call, Reply, number_in, xml_reply
from .pictures import picture_of

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

RESEND, TIMEOUT = 5, 10
_SLOTS = (1, 2)
_NOBODY = Address("0.0.0.0", 0)
_PATH = re.compile(r"[!-~]{0,128}")
_HOST_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]{0,63}")
_AUTHENTICATIONS: dict[str, Literal["none", "basic", "digest"]] = {
    "none": "none",
    "basic": "basic",
    "MD5digest": "digest",
}


@dataclass(frozen=True, slots=True)
class Host:
    """The settings of one slot. The defaults are an unused one's."""

    address: Address = _NOBODY
    path: str = ""
    protocol: str = "EHome"
    format: str = ""
    authentication: str = "none"
    username: str = ""
    password: str = ""
    heartbeat: int = 30

    @property
    def is_used(self) -> bool:
        return self.protocol != "EHome" and self.address.port != 0 and self.address.host != _NOBODY.host

    def receiver(self) -> Receiver:
        url, path = f"{self.protocol.lower()}://{self.address}", "/" + self.path.removeprefix("/")
        return Receiver(url, path, _AUTHENTICATIONS[self.authentication], self.username, self.password)


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


class Pusher:
    """One slot at work. It starts with everything that the log holds."""

    def __init__(self, device: "Hikvision", host: Host) -> None:
        self._device = device
        self._form = "xml" if host.format == "XML" else device.firmware.push_part
        self.uploader = Uploader(
            *(device.terminal, device.network, host.receiver(), self._event),
            resend=RESEND,
            timeout=TIMEOUT,
            heartbeat=host.heartbeat,
            beat=self.heartbeat,
        )
        self.uploader.add(*((record, False) for record in device.terminal.log.records))

    def follow(self, record: Record) -> None:
        waiting, oldest = self.uploader.waiting, self._device.terminal.log.first_number
        while waiting and waiting[0][0].number < oldest:
            waiting.popleft()
        self.uploader.add((record, True))

    def _post(self, alert: dict[str, Any], picture: bytes | None = None) -> Post:
        content_type, body = encode_push(alert, self._form, picture)
        return Post({"Content-Type": content_type}, body)

    def heartbeat(self) -> Post:
        return self._post(push_heartbeat(self._device))

    def _event(self, queued: tuple[Record, bool], is_late: bool) -> Post:
        record, was_new = queued
        alert = event_alert(self._device, record, record.number - 1, is_current=was_new and not is_late)
        picture = picture_of(record) if self._device.firmware.push_picture else None
        if picture is not None:
            alert[ACCESS_EVENT]["picturesNumber"] = 1
        return self._post(alert, picture)


def configure(device: "Hikvision", slot: int, host: Host) -> None:
    if host == device.hosts.get(slot) and slot in device.pushers:
        return
    if earlier := device.pushers.pop(slot, None):
        earlier.uploader.cancel()
    device.hosts[slot] = host
    if host.is_used:
        device.pushers[slot] = Pusher(device, host)


def _fields(slot: int, host: Host) -> dict[str, object]:
    is_number = _is_ip_address(host.address.host)
    event = {"type": ACCESS_EVENT, "pictureURLType": "binary"}
    return {
        "id": slot,
        "url": host.path,
        "protocolType": host.protocol,
        "parameterFormatType": host.format,
        "addressingFormatType": "ipaddress" if is_number else "hostname",
        "ipAddress" if is_number else "hostName": host.address.host,
        "portNo": host.address.port,
        **({"userName": host.username} if host.username else {}),
        "httpAuthenticationMethod": host.authentication,
        "SubscribeEvent": {"heartbeat": host.heartbeat, "eventMode": "all", "EventList": {"Event": event}},
    }


def _host_in(element: Element) -> Host:
    fields = texts_of(element) | {"heartbeat": element.findtext("SubscribeEvent/heartbeat", "30").strip()}
    by_name = fields.get("addressingFormatType") == "hostname"
    host = Host(
        Address(fields.get("hostName" if by_name else "ipAddress", ""), number_in(fields, "portNo", 0, 65535, 80)),
        fields.get("url", ""),
        fields.get("protocolType", ""),
        fields.get("parameterFormatType", ""),
        fields.get("httpAuthenticationMethod", "none"),
        fields.get("userName", ""),
        fields.get("password", ""),
        number_in(fields, "heartbeat", 1, 30, 30),
    )
    if not (
        (_HOST_NAME.fullmatch(host.address.host) if by_name else _is_ip_address(host.address.host))
        and _PATH.fullmatch(host.path)
        and host.protocol in ("HTTP", "HTTPS", "EHome")
        and host.format in ("", "JSON", "XML")
        and host.authentication in _AUTHENTICATIONS
        and (host.authentication == "none" or 8 <= len(host.password) <= 16)
    ):
        raise Refusal(status.BAD_XML_CONTENT)
    return host


def _slot_named(call: Call) -> int | None:
    last = call.path.removesuffix("/test")[-1]
    return int(last) if last.isdecimal() else None


def _set(device: "Hikvision", hosts: dict[int, Host]) -> None:
    for slot, host in hosts.items():
        configure(device, slot, host)
    device.terminal.witness.changed("options", "connector")


def get(device: "Hikvision", call: Call) -> Reply:
    listed = [_fields(slot, device.hosts.get(slot, Host())) for slot in _SLOTS]
    if slot := _slot_named(call):
        return xml_reply("HttpHostNotification", listed[slot - 1])
    return xml_reply("HttpHostNotificationList", {"HttpHostNotification": listed})


def put(device: "Hikvision", call: Call) -> None:
    slot = _slot_named(call)
    given = call.xml("HttpHostNotificationList", "HttpHostNotification").iter("HttpHostNotification")
    _set(device, {slot or number_in(texts_of(each), "id", 1, len(_SLOTS), 1): _host_in(each) for each in given})


def delete(device: "Hikvision", call: Call) -> None:
    _set(device, {slot: Host() for slot in _SLOTS if _slot_named(call) in (None, slot)})


def try_out(device: "Hikvision", call: Call) -> Stream:
    pusher = device.pushers.get(_slot_named(call) or 0)

    async def answer(transport: asyncio.Transport) -> None:
        is_heard = pusher is not None and await pusher.uploader.post(pusher.heartbeat()) == 200
        transport.write(device.status_reply(status.OK if is_heard else status.DEVICE_ERROR, call.path))

    return answer
