import json
from pathlib import Path

import click

from ...network.sockets import run_on_sockets
from ...scenarios.loader import select
from ...scenarios.script import Script
from ...stage.performance import play_opening, play_steps
from ...stage.stage import Stage
from ...stage.worlds import SocketWorld
from .common import stop_signal, user_errors


@click.command("serve")
@click.argument("name", metavar="FILE")
@click.option("--speed", type=click.FloatRange(0, min_open=True), default=1.0, help="How fast scenario time runs.")
@click.option("--ready-file", type=click.Path(dir_okay=False, path_type=Path), help="Write the site file here.")
@user_errors()
def command(name: str, speed: float, ready_file: Path | None) -> None:
    """Plays the steps, starts no connector, and runs until interrupted."""
    run_on_sockets(_serve(select([name])[0], speed, ready_file))


async def _serve(script: Script, speed: float, ready_file: Path | None) -> None:
    stopped = stop_signal()
    world = SocketWorld(script.start)
    stage = Stage(script, world)
    try:
        await stage.open_terminals()
        await stage.platform.start()
        played = await play_opening(stage)
        stage.point_pushers({})
        world.set_speed(speed)
        site = json.dumps(stage.site(), indent=1)
        click.echo(site)
        if ready_file:
            ready_file.with_suffix(".part").write_text(site)
            ready_file.with_suffix(".part").replace(ready_file)
        world.hold(play_steps(stage, played))
        await stopped.wait()
    finally:
        await stage.close()
