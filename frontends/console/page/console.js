// Polls the control API, and turns the forms into steps.
import { call, get, post } from "./api.js";
import { setTrueTime, stopClocks } from "./clocks.js";
import { byId, counted, make, Pager, setText, showText } from "./dom.js";
import { addFrames, drawLog, drawPunches, drawTerminals } from "./lists.js";

const POLL_MS = 1000;
const view = { terminal: null, fate: null, speed: 1, runningSpeed: 1, wire: { link: "", last: 0 } };
const pagers = {
  terminals: new Pager("terminals-pager", 4, refresh),
  punches: new Pager("punches-pager", 50, refresh),
  log: new Pager("log-pager", 50, refresh),
};

function look(change) {
  Object.assign(view, change);
  pagers.punches.offset = pagers.log.offset = 0;
  refresh();
}

function showState(state) {
  setTrueTime(state);
  view.speed = state.speed;
  view.runningSpeed = state.speed || view.runningSpeed;
  setText(byId("title"), `${state.title} · ${counted(state.terminals, "terminal")} · ${counted(state.steps, "step")}`);
  const pace = state.speed === 1 ? "" : state.speed ? `, at ${state.speed}×` : ", paused";
  setText(byId("office"), (state.zone === state.offset ? state.zone : `${state.zone} ${state.offset}`) + pace);
  setText(byId("pause"), state.speed ? "Pause" : "Resume");
  setText(byId("faults"), state.faults.map(({ of, why, since }) => `${of}: ${why} since ${since.slice(11)}`).join(" · "));
  byId("mend").hidden = !state.faults.length;
  byId("search").hidden = state.terminals <= pagers.terminals.limit;
  showText("errors", state.errors.length && `Punchbench itself failed: ${state.errors.join(" · ")}`);
}

async function showTerminals() {
  const query = { search: byId("search").value, ...pagers.terminals.query };
  const [state, page] = await Promise.all([get("state").then((state) => (showState(state), state)), get("terminals", query)]);
  view.terminal ??= page.terminals[0]?.name;
  pagers.terminals.show(page.total);
  drawTerminals(page.terminals, state.offset, view.terminal, (terminal) => look({ terminal }));
}

async function showChosen(terminal) {
  const [facts, page] = await Promise.all([get("terminal", { terminal }), get("log", { terminal, ...pagers.log.query })]);
  const where = [facts.address, facts.queued !== null && `dials ${facts.push_to ?? "nobody"}`];
  setText(byId("chosen"), facts.name);
  setText(byId("chosen-facts"), [facts.serial, ...where, counted(facts.contacts, "contact")].filter(Boolean).join(" · "));
  setText(byId("queue"), facts.queued === null ? "" : `${counted(facts.queued, "record")} in its queue`);
  pagers.log.show(page.total);
  drawLog(page.records);
}

async function showPunches(terminal) {
  const page = await get("punches", { terminal, fate: view.fate, ...pagers.punches.query });
  pagers.punches.show(page.total);
  drawPunches(page, view.fate, (fate) => look({ fate }));
}

async function showWire(terminal) {
  const link = { terminal, platform: "platform", all: null }[byId("wire-link").value];
  const afresh = link !== view.wire.link;
  if (byId("wire-held").checked && !afresh) return;
  const page = await get("wire", { link, after: afresh ? 0 : view.wire.last });
  view.wire = { link, last: page.last };
  addFrames(page.frames, afresh);
}

// One refresh at a time, so that a late answer never draws over a newer one.
let refreshing = Promise.resolve();
let isWaiting = false;
function refresh() {
  if (isWaiting) return refreshing;
  isWaiting = true;
  return (refreshing = refreshing.then(async () => {
    isWaiting = false;
    try {
      await showTerminals();
      await Promise.all([showChosen, showPunches, showWire].map((show) => show(view.terminal)));
      showText("offline", "");
    } catch (error) {
      stopClocks();
      showText("offline", error.message);
    }
  }));
}

const asYaml = (value) => typeof value === "object"
  ? `{${Object.entries(value).map(([key, each]) => `${key}: ${asYaml(each)}`).join(", ")}}`
  : value;

async function play(step) {
  const { first, turned_away: turnedAway } = await post("steps", step);
  if (turnedAway) throw new Error("The terminal is off or disabled, so nobody can punch.");
  return `Played ${asYaml(first)}`;
}

const playHere = (action, keys = {}) => play({ [action]: { terminal: view.terminal, ...keys } });

async function save() {
  const href = URL.createObjectURL(await (await call("scenario")).blob());
  Object.assign(make("a"), { href, download: "incident.yaml" }).click();
  return "Saved. Replay it with: punchbench run incident.yaml";
}

// By the name of the button that was pressed. Each is given its form's fields, and may return what to say.
const ACTIONS = {
  punch: ({ user, direction }) => playHere("punch", { user, direction }),
  setClock: ({ skew }) => playHere("set_clock", /^\d{4}-/.test(skew) ? { to: skew } : { skew }),
  resetClock: () => playHere("set_clock", { skew: "0s" }),
  setZone: ({ zone, how }) => playHere("set_zone", how === "ntp" ? { zone, mode: how } : { zone, mode: "manual", keep: how }),
  cutLink: ({ length }) => play({ outage: { of: view.terminal, for: length } }),
  cutPower: ({ length }) => playHere("power_cut", { for: length }),
  platformDown: ({ length }) => play({ outage: { of: "platform", for: length } }),
  wipe: () => playHere("wipe"),
  anyStep: ({ step }) => play(JSON.parse(step)),
  forward: ({ length }) => post("time", { forward: length }).then(({ time }) => `True time is now ${time}.`),
  pause: () => post("time", { speed: view.speed ? 0 : view.runningSpeed }).then(() => ""),
  mend: () => post("mend").then(() => "Every fault has ended."),
  save,
};

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()]));
  const outcome = byId("outcome");
  try {
    Object.assign(outcome, { textContent: await ACTIONS[event.submitter.name](fields), className: "" });
  } catch (error) {
    Object.assign(outcome, { textContent: error.message, className: "failed" });
  }
  refresh();
});

byId("search").oninput = () => { pagers.terminals.offset = 0; refresh(); };
byId("wire-link").onchange = refresh;
window.onhashchange = refresh;
setInterval(() => document.hidden || refresh(), POLL_MS);
refresh();
