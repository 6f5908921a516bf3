// Actions run one at a time, from keys or buttons. After a failure nothing that was waiting runs.

import { showProblem } from "./api.js";
import { $, ask, h, kbd, table } from "./dom.js";

// A key that follows another this closely was typed ahead, and waits its turn. A later one, pressed while a
// save hangs, is most likely a second try at the same thing, and must not act on the next one unseen.
const TYPED_AHEAD_MS = 300;
const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

let page = { keys: [] };
let last = Promise.resolve();
let epoch = 0;
let waiting = 0;
let lastInput = 0;

/**
 * `keys` is a list of [keys, description, action, options]; with the option `instant`, a key does not wait its turn.
 * `refresh` shows the server's state after a conflict (status 409).
 */
export function setPage(shown) {
  page = { keys: [], ...shown };
  epoch += 1;
}

/** Pass an error on; after a conflict, first refresh the page, so that a second try can succeed. */
export async function catchUp(error) {
  if (error.status === 409) await page.refresh?.().catch(() => {});
  throw error;
}

export function enqueue(action, { always = false } = {}) {
  const began = epoch;
  waiting += 1;
  $("main").ariaBusy = true;
  last = last.then(async () => {
    try {
      if (always || began === epoch) await action();
    } catch (error) {
      epoch += 1;
      await catchUp(error).catch(() => showProblem(error.message));
    }
    waiting -= 1;
    $("main").ariaBusy = waiting > 0;
  });
}

/** Every press of a `repeatable` action counts, however it is timed. */
export function act(action, event, { repeatable = false } = {}) {
  if (waiting && !repeatable && event.timeStamp - lastInput > TYPED_AHEAD_MS) {
    lastInput = 0;
    return $("main").animate({ opacity: [0.5, 1] }, 250);
  }
  lastInput = event.timeStamp;
  enqueue(() => {
    showProblem("");
    return action();
  });
}

/** A button that acts. The second click of a double click does not, unless it is `repeatable`. */
export function button(name, action, { repeatable = false, ...properties }, ...children) {
  const onclick = (event) => {
    event.stopPropagation();
    if (event.detail) document.activeElement.blur(); // after a click, Enter is the page's key again
    if (event.currentTarget.ariaDisabled !== "true" && (repeatable || event.detail < 2)) act(action, event, { repeatable });
  };
  return h(`button.${name}`, { type: "button", onclick, ...properties }, ...children);
}

export function showKeys() {
  const spell = (keys) => (keys[0] === "1" ? ["1", "2", "…"] : keys).map((key) => h("kbd", {}, NAMES[key] ?? key));
  const rows = [...page.keys, ...EVERYWHERE].map(([keys, description]) => [spell(keys), description]);
  ask("Keys", table(["Key", "What it does"], rows), "Close", { optional: false });
}

const EVERYWHERE = [
  [["H"], "Home", () => (location.hash = "#/")],
  [["?"], "These keys", showKeys],
];
export const DIGITS = [..."1234567890"];
// Make it once for a page: a click is lost if its button is replaced between press and release.
export const undoButton = (undo) => button("plain", undo, { repeatable: true }, kbd("U"), "Undo");
export const undoKey = (undo, description) => [["U", "Backspace"], description, undo, { repeatable: true }];

function keyName(event) {
  // In a layout with no Latin letters, or with digits on Shift, a key goes by its place.
  const place = event.code.match(/^Digit(\d)$/) ?? (/^[ -~]+$/.test(event.key) ? null : event.code.match(/^Key(.)$/));
  const key = place && !event.shiftKey ? place[1] : event.key;
  const name = key.length === 1 ? key.toUpperCase() : key;
  if (event.ctrlKey || event.metaKey) return name === "Z" && !event.shiftKey ? "U" : "";
  return event.altKey ? "" : name;
}

document.addEventListener("keydown", (event) => {
  if ($("dialog[open]") || event.isComposing) return;
  const { target } = event;
  if (target.matches("input, textarea, select")) {
    if (target.type === "search" && event.key === "Escape") {
      target.value = "";
      target.dispatchEvent(new Event("input"));
    }
    if (event.key === "Escape" || (event.key === "Enter" && target.type === "search")) target.blur();
    return;
  }
  const name = keyName(event);
  if (name === "Enter" && target.matches("a, button, summary")) {
    if (event.repeat) event.preventDefault();
    return;
  }
  const [, , action, options = {}] = [...page.keys, ...EVERYWHERE].find(([keys]) => keys.includes(name)) ?? [];
  if (!action) return;
  event.preventDefault();
  if (options.instant) action(name);
  else if (!event.repeat || name.startsWith("Arrow")) act(() => action(name), event, options); // a held key acts once
});
