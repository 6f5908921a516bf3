// How posts and answers look on every page.

import { counted, h } from "./dom.js";

export const TASKS = {
  redundancy: { name: "Redundancy", answers: { new: "N", known: "K" } },
  filter: { name: "Removed posts", answers: { restored: "R", removed: "K" } },
  coverage: { name: "Coverage", answers: { none: "N", partly: "P", whole: "W" } },
};
export const ANSWERS = {
  new: "New",
  known: "Already known",
  restored: "Restore",
  removed: "Keep removed",
  none: "Not at all",
  partly: "Partly",
  whole: "Whole",
};

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;
const LINK_OR_MENTION = /https?:\/\/[!-~]+|\B@\w+/g;
const DAY = { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" };
const days = new Intl.DateTimeFormat("en-GB", DAY);
const times = new Intl.DateTimeFormat("en-GB", { ...DAY, hour: "2-digit", minute: "2-digit" });

export const day = (date) => (date ? days.format(new Date(date)) : "No date");
export const badge = (value, label = ANSWERS[value]) => h(`span.badge.${value}`, {}, label);
export const flagMarks = (flag) => (flag && flag.start !== null ? [[flag.start, flag.end, "picked"]] : []);

/** What an undo took back. */
export function undone({ task, value, posts }) {
  if (task === "flag") return "Undid your change to the flag.";
  return `Undid ${posts > 1 ? `your answers on ${counted(posts, "post")}` : `“${ANSWERS[value]}”`}.`;
}

export const byline = (post) =>
  h("span.byline", {}, post.author && h("bdi", {}, post.author), post.time && h("time", {}, `${times.format(new Date(post.time))} UTC`));

/** By most of its letters: the first, which the browser would go by, is often in a Latin name or link. */
function direction(text) {
  const words = text.replace(LINK_OR_MENTION, "");
  return 2 * (words.match(RIGHT_TO_LEFT)?.length ?? 0) > (words.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}

/** A text with its marks, which are [start, end, kind] in code points. Later marks win. */
export function marked(text, marks = [], search = "") {
  const points = [...text];
  const kinds = points.map(() => "");
  const sought = (search.match(/\S+/g) ?? []).flatMap((word) => spans(text, literal(word), "found"));
  for (const [start, end, kind] of [...spans(text, LINK_OR_MENTION, "aside"), ...marks, ...sought]) kinds.fill(kind, start, end);
  const runs = [];
  for (let start = 0, end = 1; start < points.length; end += 1) {
    if (kinds[end] === kinds[start]) continue;
    const words = points.slice(start, end).join("");
    const kind = kinds[start];
    runs.push(kind ? h(kind === "aside" ? "bdi.aside" : `mark.${kind}`, {}, words) : words);
    start = end;
  }
  return h("p.text", { dir: direction(text) }, runs);
}

const literal = (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");

function spans(text, pattern, kind) {
  let [units, end] = [0, 0];
  return [...text.matchAll(pattern)].map(({ 0: words, index }) => {
    const start = end + [...text.slice(units, index)].length;
    [units, end] = [index + words.length, start + [...words].length];
    return [start, end, kind];
  });
}

/** The words selected in a text, in code points as Python counts them; the browser counts UTF-16 units. */
export function selectedSpan(element) {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  if (!range || !element.contains(range.startContainer)) return null;
  const part = new Range();
  part.selectNodeContents(element);
  const whole = [...part.toString()].length;
  part.setEnd(range.startContainer, range.startOffset);
  const start = [...part.toString()].length;
  const end = Math.min(whole, start + [...range.toString()].length);
  return start < end ? { start, end } : null;
}

export const legend = () =>
  h("p.note.legend", {}, h("mark.shared", {}, "shared word"), h("mark.changed", {}, "changed figure"));
