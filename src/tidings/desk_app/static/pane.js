// The pane: the posts behind what is selected, or those that a search finds.

import { getJson } from "./api.js";
import { counted, field, fill, h, number } from "./dom.js";
import { checkedFigure, postItem, valueItem } from "./items.js";
import { capitalized, state } from "./state.js";

const PAGE = 40;
export const controls = {
  text: h("input", { type: "search", placeholder: "Search every post", ariaLabel: "Search every post", dir: "auto", maxLength: 2000 }),
  by: h("select", { ariaLabel: "Search by" }, h("option", { value: "words" }, "Words"), h("option", { value: "meaning" }, "Meaning")),
  author: h("input", { type: "search", dir: "auto" }),
  kind: h("select", {}),
  start: h("input", { type: "datetime-local" }),
  end: h("input", { type: "datetime-local" }),
};
const narrowing = h("summary", {});
export const searchForm = h(
  "div.search",
  { role: "search" },
  h("div.row", {}, controls.text, controls.by),
  h("details", {}, narrowing, h("div.filters", {}, field("Author", controls.author), field("Kind of news", controls.kind), field("From", controls.start), field("To", controls.end))),
);

let count = PAGE;
const asked = () => Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value]).filter(([, value]) => value));

export const showMore = () => (count *= 4);
export const fromTheTop = () => (count = PAGE);

export function fetchListing(subject = state.subject) {
  if (!subject) return getJson("search", { ...asked(), count });
  return getJson(subject.path, { ...subject.query, count: subject.path === "copies" ? count : count / 4 }); // so many of each stance
}

export function paneTitle() {
  const { subject, listing } = state;
  if (!subject) return [Object.keys(asked()).length > 1 ? "Found" : "Latest posts", `${number(listing.total)} distinct`];
  if (subject.path === "copies") return ["Every copy", counted(listing.total, "post")];
  const total = (...stances) => stances.reduce((sum, stance) => sum + (listing.tally?.[stance] ?? 0), 0);
  return ["Behind it", `${counted(total("for"), "post")} for · ${number(total("against", "denies"))} against`];
}

export function paneContent(more) {
  const { subject, listing, screen } = state;
  if (!controls.kind.length) fill(controls.kind, h("option", { value: "" }, "Any"), screen.kinds.map((value) => h("option", { value }, capitalized(value))));
  const filters = ["author", "kind", "start", "end"].filter((name) => controls[name].value).length;
  narrowing.textContent = filters ? `Narrowed: ${counted(filters, "filter")}` : "Narrow by author, kind or time";
  const hidden = listing.total - listing.posts.length;
  const isEarlier = subject && subject.path !== "copies";
  const rest = hidden > 0 && more(`${number(hidden)} ${isEarlier ? "earlier" : "more"}`);
  const figure = checkedFigure();
  const { values } = listing;
  return [
    subject && h("p.subject", { dir: "auto" }, figure ? `${figure.name}: ${figure.amount}` : subject.heading),
    figure && h("p.empty", { dir: "auto" }, `Sent with “${figure.quoted.text}”`),
    values && h("ol.values", { ariaLabel: "Reported values" }, values.map((value) => valueItem(value, subject.query))),
    listing.unsorted > 0 && h("p.empty", {}, `${counted(listing.unsorted, "post")} not yet sorted by kind, and not searched.`),
    isEarlier && rest,
    h("ol", {}, listing.posts.map((post) => postItem("pane", post))),
    !isEarlier && rest,
    !listing.total && h("p.empty", {}, subject ? "No post is left." : controls.by.value === "words" ? "No post matches. Try fewer words, or search by meaning." : "No post matches."),
  ];
}
