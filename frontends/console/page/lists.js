// Draws the terminals, the punches, the log and the wire.
import { clock, secondsOf, spellError, tick } from "./clocks.js";
import { button, byId, counted, draw, make, showText } from "./dom.js";

const FRAMES_KEPT = 200;

const fact = (name, ...value) => make("span", "fact", make("span", "muted", name), make("span", "", ...value));
const row = (...cells) => make("tr", "", ...cells.map((cell) => make("td", "", ...[cell].flat())));
const nothing = (text) => [make("tr", "", Object.assign(make("td", "muted", text), { colSpan: 6 }))];
const direction = (record) => (record.direction === "none" ? "" : ` ${record.direction}`);

function card(terminal, officeOffset, isChosen, choose) {
  const error = spellError(terminal.screen_error);
  const element = button(
    "card",
    () => choose(terminal.name),
    make("span", "card-head",
      make("b", "", terminal.name),
      make("span", "muted", terminal.kind),
      make("span", `chip ${terminal.condition === "up" ? "good" : "bad"}`, terminal.condition)),
    make("span", terminal.condition === "off" ? "screen off" : "screen",
      clock("digits", terminal.screen_error, "time"), clock("", terminal.screen_error, "date")),
    fact("True time", clock("", 0, "time")),
    fact("Screen is", make("span", error === "right" ? "" : "wrong", error)),
    fact("States", make("span", terminal.offset === officeOffset ? "" : "wrong", terminal.offset),
      terminal.mode === "ntp" ? ", on NTP" : ", set by hand"),
    fact("Holds", counted(terminal.records, "record"), terminal.queued !== null && `, ${terminal.queued} queued`),
  );
  element.ariaPressed = isChosen;
  return make("li", "", element);
}

export function drawTerminals(terminals, officeOffset, chosen, choose) {
  const steady = terminals.map(({ screen, contacts, ...rest }) => rest);
  draw("terminals", [steady, officeOffset, chosen], () => terminals.length
    ? terminals.map((terminal) => card(terminal, officeOffset, terminal.name === chosen, choose))
    : [make("li", "muted", "No terminal matches.")]);
  tick();
}

// A time on the same day as `beside` is shown without its date, and marked if it is another time.
function timeBeside(time, beside) {
  const text = time.slice(0, 10) === beside.slice(0, 10) ? time.slice(11) : time;
  return make("span", Math.abs(secondsOf(time) - secondsOf(beside)) > 1 ? "wrong" : "", text, " ");
}

export function drawPunches(page, chosenFate, chooseFate) {
  const fates = { ...(chosenFate && { [chosenFate]: 0 }), ...page.fates };
  draw("fate-counts", [fates, chosenFate], () => Object.keys(fates).sort().map((fate) => Object.assign(
    button(`chip ${fate}`, () => chooseFate(fate === chosenFate ? null : fate), `${fates[fate].toLocaleString("en")} ${fate}`),
    { ariaPressed: fate === chosenFate, title: "Show only these" },
  )));
  byId("unused").hidden = page.platform_used;
  showText("phantoms", page.phantoms && `The platform also holds ${counted(page.phantoms, "row")} that nobody punched.`);
  draw("punches", page.punches, () => page.punches.length ? page.punches.map((punch) => row(
    [punch.user, make("span", "muted", direction(punch))],
    make("span", `chip ${punch.fate}`, punch.fate),
    punch.made,
    timeBeside(punch.screen, punch.made),
    punch.stored.map((time) => timeBeside(time, punch.made)),
    make("span", "muted", punch.note),
  )) : nothing("No punches."));
}

export function drawLog(records) {
  draw("log", records, () => records.length ? records.map((record) => row(
    make("span", "muted", record.number),
    record.screen,
    [record.user, make("span", "muted", ` ${record.name}`)],
    record.event === "punch" ? [`punch${direction(record)}`, make("span", "muted", ` ${record.method}`)] : record.event,
  )) : nothing("The log is empty."));
}

function frame({ time, link, inbound, text }) {
  const summary = make("summary", "",
    make("span", "muted", time.slice(11)),
    make("span", inbound ? "inbound" : "outbound", inbound ? ` → ${link} ` : ` ← ${link} `),
    text.trim().split("\n", 1)[0].slice(0, 200));
  return make("details", "", summary, make("pre", "", text));
}

export function addFrames(frames, afresh) {
  const wire = byId("wire");
  if (afresh) wire.replaceChildren();
  wire.prepend(...frames.map(frame));
  while (wire.children.length > FRAMES_KEPT) wire.lastChild.remove();
}
