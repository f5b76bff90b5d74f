from contextlib import closing
from pathlib import Path

import click

from ...connector import spool
from ...connector.config import ConnectorConfig
from ...connector.daemon import Connector
from ...network import tls
from ...network.sockets import SocketNetwork
from ...runtime.database import Database, connect
from ...scenarios.yaml_file import load
from ...timebase.clock import SystemClock
from .common import FILE, BadInput, user_errors
from .daemons import Stop, run_daemon


@click.command("connector")
@click.argument("config_file", metavar="CONFIG", type=FILE)
@user_errors()
def command(config_file: Path) -> None:
    """CONFIG is YAML or JSON; the site file that `serve --ready-file` writes will do."""
    config, folder = load(config_file, ConnectorConfig), config_file.parent
    if authority := config.platform.authority:
        try:
            tls.verifying_context(folder / authority)
        except OSError as error:
            raise BadInput(f"cannot load the certificates in {folder / authority}: {error.strerror}") from None
        config = config.model_copy(
            update={"platform": config.platform.model_copy(update={"authority": folder / authority})}
        )

    with closing(connect(folder / config.spool, spool.SCHEMA)) as connection:

        async def start() -> Stop:
            connector = Connector(config, SystemClock(), SocketNetwork(), Database(connection))
            await connector.start()
            return connector.stop

        run_daemon(start)
