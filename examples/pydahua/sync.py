"""Asks pydahua for a terminal's whole log, and prints every punch in it."""

import json
import os

from pydahua import DahuaAPI

device = DahuaAPI(os.environ["DAHUA_URL"], os.environ["DAHUA_USER"], os.environ["DAHUA_PASSWORD"])
for record in device.get_control_card_rec()["records"]:
    if record["status"] == "1" and record["user_id"]:
        print(json.dumps({"user": record["user_id"], "time": str(record["create_time"])}))
