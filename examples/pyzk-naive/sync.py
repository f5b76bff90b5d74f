"""A sync script as they are usually written: send whatever is newer than the last punch sent."""

import json
import os
from pathlib import Path

from zk import ZK

site = json.loads(Path(os.environ["PUNCHBENCH_SITE"]).read_text())
state = Path(os.environ["PUNCHBENCH_STATE"], "watermarks.json")
watermarks = json.loads(state.read_text()) if state.exists() else {}

for terminal in site["terminals"]:
    name = terminal["name"]
    device = ZK(terminal["host"], terminal["port"], timeout=5, password=int(terminal["password"]), ommit_ping=True)
    device.connect()
    device.disable_device()
    records = device.get_attendance()
    device.enable_device()
    device.disconnect()

    new = [record for record in records if str(record.timestamp) > watermarks.get(name, "")]
    for record in new:
        print(json.dumps({"terminal": name, "user": record.user_id, "time": str(record.timestamp)}))
    if new:
        watermarks[name] = max(str(record.timestamp) for record in new)
        state.write_text(json.dumps(watermarks))
