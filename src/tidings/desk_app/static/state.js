// What the page knows, and how it spells it.

import { h } from "./dom.js";

export const state = {
  screen: { version: "" }, // the server's `screen`
  inputs: [],
  zone: "UTC",
  isLost: false, // the server did not answer the last poll
  selected: "", // the key of the item that the keys act on
  subject: null, // what the pane checks: { path, query, heading, line, figure }. Null while it searches
  listing: { posts: [], total: 0 }, // the pane's posts
};

/** The analyst's name, if they have given it. A tab keeps its own. */
export const ownName = () => sessionStorage.analyst ?? localStorage.analyst ?? "";

const formats = {};

export function when(time, { zone = false } = {}) {
  if (!time) return "no time";
  const options = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZone: state.zone };
  formats[state.zone + zone] ??= new Intl.DateTimeFormat("en-GB", zone ? { ...options, year: "numeric", timeZoneName: "short" } : options);
  return formats[state.zone + zone].format(new Date(time)).replace(/GMT(\+0)?$/, "UTC");
}

export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
export const badge = (tone, text) => h(`span.badge.${tone}`, {}, text);
export const quoted = (text) => h("p.text", { dir: "auto" }, text);
export const outward = (href, text) => href && h("a", { href, target: "_blank", rel: "noopener noreferrer" }, text, " ↗");

/** The last standing decision of some kinds that passes a test. */
export const standing = (kinds, test) => state.screen.decisions.findLast((each) => kinds.includes(each.kind) && test(each));

/** Who said it and when, then anything more, then its link. */
export function credit(post, ...more) {
  const account = post.author && standing(["trust", "mute"], ({ subject }) => subject === post.author);
  return h(
    "p.byline",
    {},
    post.author && h("bdi.author", {}, post.author),
    account && badge(account.kind, account.kind === "trust" ? "trusted" : "muted"),
    h("span", {}, post.reposted_at && !post.time ? `reposted ${when(post.reposted_at)}` : when(post.time)),
    more.map((each) => (typeof each === "string" ? each && h("bdi", {}, each) : each)),
    outward(post.url, "open"),
  );
}

const DONE = {
  pin: "Pinned", strike: "Struck", quote: "Chose the quote", cite: "Chose the figure’s quote", verify: "Verified", reject: "Rejected", choose: "Chose",
  trust: "Trusted", mute: "Muted", close: "Closed the call", reopen: "Reopened the call", move: "Moved a line",
  note: "Added the note", title: "Set the title", words: "Set the length", keep: "Cleared an alert", undo: "Undid a decision",
};

/** A decision in a few words. */
export function described({ kind, subject, value, text, taken_back: old }) {
  if (old) return `Took back ${old.author}’s decision: ${described(old)}`;
  if (["move", "keep", "undo"].includes(kind)) return DONE[kind];
  if (kind === "words") return `${DONE[kind]} to ${value} words`;
  if (["reject", "choose", "verify"].includes(kind) && subject) {
    const amount = value.toLocaleString("en", { maximumFractionDigits: 1 });
    return `${DONE[kind]} ${amount}${subject === "area_burned" ? " hectares" : ""} for ${subject.replace("_", " ")}`;
  }
  const words = ["quote", "cite", "close", "reopen"].includes(kind) ? text : (subject ?? text);
  return words ? `${DONE[kind]} “${words.length > 90 ? `${words.slice(0, 90)}…` : words}”` : DONE[kind];
}
