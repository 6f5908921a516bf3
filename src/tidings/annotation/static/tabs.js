// The pages of one event.

import { h, link } from "./dom.js";
import { TASKS } from "./posts.js";

export function tabs({ task, event }, ...beside) {
  const names = [...Object.entries(TASKS).map(([id, { name }]) => [id, name]), ["subevents", "Sub-events"], ["gold", "Gold"]];
  const links = names.map(([id, name]) => h("a", { href: link([id, event]), ariaCurrent: id === task ? "page" : null }, name));
  return h("div.top", {}, h("nav.tabs", {}, links), beside);
}
