"""Every parser of outside input behind one signature. Each gives a value, or raises its named error."""

from contextlib import suppress

from punchbench.scenarios.loader import scripts_from
from punchbench.scenarios.yaml_file import InvalidFile, YamlFile
from punchbench.wire import digest, http_reply, signing
from punchbench.wire.dahua import access_user, cgi, records, zones
from punchbench.wire.errors import WireError
from punchbench.wire.hikvision import events, notifications, times
from punchbench.wire.push_terminal import frames, messages
from punchbench.wire.zkteco import describe, packets, tables
from punchbench.wire.zkteco.adms import commands, handshake, uploads

OF_BYTES = [
    *(messages.decode_message, frames.describe, frames.request_name, lambda data: frames.FrameSplitter().feed(data)),
    *(records.decode_page, access_user.decode_users, lambda data: zones.decode_zone(cgi.decode_lines(data))),
    *(packets.decode_packet, lambda data: packets.Deframer().feed(data), describe.describe, describe.request_name),
    *(tables.decode_counts, tables.table_body, lambda data: tables.decode_users(data, 1)),
    *(handshake.decode_options, commands.decode_commands, uploads.decode_punches, uploads.decode_operations),
    *(times.decode_time_settings, events.decode_page, notifications.decode_push, http_reply.request_line),
]
OF_TEXT = [
    *(digest.parse_digest, signing.parse_http_date, cgi.decode_query, cgi.decode_time, handshake.decode_zone),
    *(times.parse_time, times.parse_screen_time),
]


def wire(data):
    text = data.decode(errors="surrogateescape")
    for decode, given in (*((each, data) for each in OF_BYTES), *((each, text) for each in OF_TEXT)):
        with suppress(WireError):
            decode(given)


def scenario(data):
    with suppress(InvalidFile):
        scripts_from(YamlFile("fuzzed.yaml", data), "fuzzed")
