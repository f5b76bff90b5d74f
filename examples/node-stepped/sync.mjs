// A stepped connector: it stays running, and reads its terminals whenever a `poll` line arrives.
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { readLog } from "./zkteco.mjs";

const DAY = 24 * 60 * 60 * 1000;
const site = JSON.parse(fs.readFileSync(process.env.PUNCHBENCH_SITE));
const say = (message) => console.log(JSON.stringify(message));
const officeTime = new Intl.DateTimeFormat("sv", { timeZone: site.zone, dateStyle: "short", timeStyle: "medium" });

async function sync(terminal, now) {
  const state = path.join(process.env.PUNCHBENCH_STATE, `${terminal.port}.json`);
  const seen = new Set(fs.existsSync(state) ? JSON.parse(fs.readFileSync(state)) : []);
  const latest = officeTime.format(now + DAY);
  const key = (punch) => `${punch.user} ${punch.time}`;
  const punches = await readLog(terminal);
  for (const punch of punches) {
    if (!seen.has(key(punch)) && punch.time <= latest) say({ terminal: terminal.name, ...punch });
  }
  fs.writeFileSync(state, JSON.stringify(punches.map(key)));
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type !== "poll") continue;
  const results = await Promise.allSettled(site.terminals.map((each) => sync(each, Date.parse(message.now))));
  say({ type: "done", error: results.find((result) => result.reason)?.reason.message });
}
