"""The ADMS server of django-fingerprint-attendance, unmodified, in the smallest Django project that holds it.

python server.py serve DATABASE ZONE HOST:PORT
python server.py punches DATABASE ZONE          one JSON line for each stored punch
"""

import json
import secrets
import sys
from wsgiref.simple_server import make_server
from zoneinfo import ZoneInfo

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application


def configure(database, zone):
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=["127.0.0.1"],
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "fingerprint_attendance"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        ROOT_URLCONF="fingerprint_attendance.adms.urls",
        TIME_ZONE=zone,
        FINGERPRINT_ATTENDANCE={"ADMS_REQUIRE_DEVICE_APPROVAL": False, "DEFAULT_DEVICE_TIMEZONE": zone},
    )
    django.setup()


def serve(address):
    call_command("migrate", verbosity=0)
    host, _, port = address.rpartition(":")
    with make_server(host, int(port), get_wsgi_application()) as server:
        print(f"listening on {host}:{server.server_port}", flush=True)
        server.serve_forever()


def print_punches():
    from fingerprint_attendance.models import Punch

    for punch in Punch.objects.select_related("device").order_by("id"):
        time = punch.punched_at.astimezone(ZoneInfo(settings.TIME_ZONE))
        print(
            json.dumps(
                {"terminal": punch.device.serial_number, "user": punch.raw_pin, "time": f"{time:%Y-%m-%d %H:%M:%S}"}
            )
        )


if __name__ == "__main__":
    action, database, zone, *address = sys.argv[1:]
    configure(database, zone)
    serve(*address) if action == "serve" else print_punches()
