from contextlib import closing
from pathlib import Path

import click

from ...network import tls
from ...network.sockets import SocketNetwork
from ...platform_stub.config import PlatformConfig
from ...platform_stub.schema import SCHEMA
from ...platform_stub.service import Platform
from ...runtime.database import Database, connect
from ...scenarios.yaml_file import load
from ...timebase.clock import SystemClock
from .common import FILE, BadInput, user_errors
from .daemons import Stop, run_daemon


@click.command("platform")
@click.argument("config_file", metavar="CONFIG", type=FILE)
@user_errors()
def command(config_file: Path) -> None:
    """CONFIG is YAML or JSON."""
    config = load(config_file, PlatformConfig)
    config = config.model_copy(
        update={key: config_file.parent / path for key, path in config if isinstance(path, Path)}
    )
    if config.certificate:
        try:
            tls.server_context_from(config.certificate, config.private_key)
        except OSError as error:
            files = " and ".join(str(path) for path in (config.certificate, config.private_key) if path)
            raise BadInput(f"cannot load a certificate and its key from {files}: {error}") from None

    with closing(connect(config.database, SCHEMA)) as connection:

        async def start() -> Stop:
            platform = Platform(config, SystemClock(), Database(connection))
            await platform.start(SocketNetwork())
            return platform.stop

        run_daemon(start)
