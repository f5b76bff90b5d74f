"""Which function answers which request."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...wire.hikvision import status
from ...wire.hikvision.documents import JSON, XML
from ...wire.hikvision.status import Refusal
from ..http_terminal import Stream
from . import clock, hosts, identity, people, pictures, search, storage, stream
from .calls import Call, Reply

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

Endpoint = Callable[["Hikvision", Call], Reply | Stream | None]  # None is a plain OK

_HOST: dict[str, Endpoint] = {"GET": hosts.get, "PUT": hosts.put, "DELETE": hosts.delete}
_ROUTES: dict[str, dict[str, Endpoint]] = {
    "Security/userCheck": {"GET": identity.user_check},
    "System/deviceInfo": {"GET": identity.device_info},
    "System/status": {"GET": identity.device_status},
    "System/capabilities": {"GET": identity.system_capabilities},
    "System/reboot": {"PUT": lambda device, call: device.restart_soon()},
    "System/time": {"GET": clock.get_time, "PUT": clock.put_time},
    "System/time/capabilities": {"GET": identity.time_capabilities},
    "System/time/localTime": {"GET": clock.get_local_time, "PUT": clock.put_local_time},
    "System/time/timeZone": {"GET": clock.get_zone, "PUT": clock.put_zone},
    "System/time/ntpServers": {"GET": clock.get_ntp, "PUT": clock.put_ntp},
    "System/time/ntpServers/1": {"GET": clock.get_ntp, "PUT": clock.put_ntp},
    "AccessControl/capabilities": {"GET": identity.access_capabilities},
    "AccessControl/AcsEvent": {"POST": search.search},
    "AccessControl/AcsEvent/capabilities": {"GET": identity.event_capabilities},
    "AccessControl/AcsEvent/StorageCfg": {"GET": storage.get, "PUT": storage.put},
    "AccessControl/AcsEventTotalNum": {"POST": search.count},
    "AccessControl/CardInfo/Count": {"GET": people.count_cards},
    "AccessControl/UserInfo/capabilities": {"GET": identity.people_capabilities},
    "AccessControl/UserInfo/Count": {"GET": people.count},
    "AccessControl/UserInfo/Search": {"POST": people.search},
    "AccessControl/UserInfo/Record": {"POST": people.put},
    "AccessControl/UserInfo/Modify": {"PUT": people.put},
    "AccessControl/UserInfo/SetUp": {"PUT": people.put},
    "AccessControl/UserInfo/Delete": {"PUT": people.delete},
    "AccessControl/UserInfoDetail/Delete": {"PUT": people.delete_details},
    "AccessControl/UserInfoDetail/DeleteProcess": {"GET": people.delete_progress},
    "Event/notification/alertStream": {"GET": stream.subscribe},
    "Event/notification/httpHosts": _HOST,
    "Event/notification/httpHosts/1": _HOST,
    "Event/notification/httpHosts/2": _HOST,
    "Event/notification/httpHosts/1/test": {"POST": hosts.try_out},
    "Event/notification/httpHosts/2/test": {"POST": hosts.try_out},
}


def form_of(path: str) -> str:
    """The form of a status from this path, whatever `?format=` asks for."""
    return JSON if path.startswith("/ISAPI/AccessControl/") and path != "/ISAPI/AccessControl/capabilities" else XML


def endpoint_for(method: str, path: str) -> Endpoint:
    if method == "GET" and path.startswith(pictures.PICTURES):
        return pictures.get_picture
    methods = _ROUTES.get(path.removeprefix("/ISAPI/"))
    if methods is None:
        raise Refusal(status.NOT_FOUND if method == "GET" else status.NOT_SUPPORTED)
    if method not in methods:
        raise Refusal(status.METHOD_NOT_ALLOWED)
    return methods[method]
