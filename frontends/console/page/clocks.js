// Keeps every clock on the page ticking between two answers. A clock is true time plus its `data-error`.
import { make, setText } from "./dom.js";

let known = null;

// A wall time has no zone, so it is handled as UTC whatever the browser's zone is.
export const secondsOf = (wall) => Date.parse(`${wall.replace(" ", "T")}Z`) / 1000;

export function setTrueTime({ time, elapsed, speed }) {
  known = { seconds: secondsOf(time) + (elapsed % 1), speed, at: performance.now() };
  tick();
}

export function stopClocks() {
  known = null;
}

export function clock(className, error, shows) {
  const element = make("span", className);
  Object.assign(element.dataset, { error, shows });
  return element;
}

export function tick() {
  if (!known) return;
  const now = known.seconds + ((performance.now() - known.at) / 1000) * known.speed;
  for (const element of document.querySelectorAll("[data-shows]")) {
    const [date, time] = new Date((now + Number(element.dataset.error)) * 1000).toISOString().split(/[T.]/);
    setText(element, element.dataset.shows === "date" ? date : time);
  }
}

export function spellError(seconds) {
  if (Math.abs(seconds) <= 1) return "right";
  let rest = Math.abs(seconds);
  const parts = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]].flatMap(([size, unit]) => {
    const amount = Math.floor(rest / size);
    rest %= size;
    return amount ? [`${amount} ${unit}`] : [];
  });
  return `${parts.slice(0, 2).join(" ")} ${seconds > 0 ? "fast" : "slow"}`;
}

setInterval(tick, 100);
