export const byId = (id) => document.getElementById(id);
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Children that are strings become text, never markup.
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function button(className, onClick, ...children) {
  return Object.assign(make("button", className, ...children), { type: "button", onclick: onClick });
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showText(id, text) {
  setText(byId(id), text || "");
  byId(id).hidden = !text;
}

// Redraws only when the data has changed, so that focus and selected text survive the polling.
const drawnFrom = new Map();
export function draw(id, data, children) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(id) === key) return;
  drawnFrom.set(id, key);
  byId(id).replaceChildren(...children());
}

export class Pager {
  offset = 0;

  constructor(id, limit, onTurn) {
    Object.assign(this, { id, limit, onTurn });
  }

  get query() {
    return { offset: this.offset, limit: this.limit };
  }

  show(total) {
    const last = Math.max(0, Math.ceil(total / this.limit) - 1) * this.limit;
    this.offset = Math.min(this.offset, last);
    const turn = (text, label, offset) => {
      const go = () => { this.offset = offset; this.onTurn(); };
      return Object.assign(button("", go, text), { ariaLabel: label, disabled: offset === this.offset });
    };
    const [from, to, of] = [this.offset + 1, Math.min(total, this.offset + this.limit), total]
      .map((number) => number.toLocaleString("en"));
    draw(this.id, [this.offset, total], () => last === 0 ? [] : [
      make("span", "", `${from}–${to} of ${of}`),
      turn("«", "First page", 0),
      turn("‹", "Previous page", Math.max(0, this.offset - this.limit)),
      turn("›", "Next page", Math.min(last, this.offset + this.limit)),
      turn("»", "Last page", last),
    ]);
  }
}
