// An event's gold as the whole team's answers leave it, and the collection's audit.

import { button } from "./actions.js";
import { download, getJson } from "./api.js";
import { counted, h, kbd, link, table } from "./dom.js";
import { badge, byline, marked } from "./posts.js";
import { tabs } from "./tabs.js";

const DOUBTS = {
  orphaned: ["Dropped, and so is the post that it repeats", "Said to repeat"],
  alike: ["In the gold, but like an earlier post", "Earlier"],
  questionable: ["Removed by the filter, but may be news", "Earlier"],
};

function doubtRow(event, { kind, task, post, earlier }) {
  const [why, relation] = DOUBTS[kind];
  return h("li", {}, h("a", { href: link([task, event], { post: post.id }) },
    h("div.meta", {}, badge("flagged", why)), marked(post.text), h("p.note.earlier", {}, `${relation}: `, h("bdi", {}, earlier))));
}

export async function goldPage(place) {
  const view = await getJson("gold", { event: place.event }, { signal: null });
  const { event, posts, doubts } = view;
  const titles = new Map(view.titles);
  const options = view.titles.map(([value, title]) => h("option", { value, selected: value === event }, title));
  const events = h("select", { ariaLabel: "Event", onchange: () => (location.hash = link(["gold", events.value])) }, options);
  const waiting = [
    view.unjudged > 0 && h("a", { href: link(["redundancy", event]) }, `${counted(view.unjudged, "post")} in it without a verdict`),
    view.unsettled > 0 && h("a", { href: link(["review", event]) }, `${counted(view.unsettled, "disagreement")} to settle`),
  ].filter(Boolean);
  const isFinished = !waiting.length && doubts.every(({ kind }) => kind !== "orphaned");
  const file = view.is_edited ? "was edited by hand, so it does not follow the judgments." : "follows the judgments. It needs no rebuild.";
  return {
    title: titles.get(event),
    content: [
      tabs({ task: "gold", event }, titles.size > 1 && events),
      h("section.card.padded", {},
        h("h2", {}, `${isFinished ? "✓ The finished gold" : "The gold so far"}: ${counted(posts.length, "post")}`),
        waiting.map((item) => h("p", {}, item)),
        h("p.note", {}, "In the collection’s folder, ", h("code", {}, view.file), ` ${file}`),
        h("div.row", {}, h("a.button.primary", { href: "#/audit" }, kbd("A"), "Audit the gold"),
          button("", () => download("gold.txt", `${view.text}\n`), {}, "Download"))),
      doubts.length > 0 && [h("h2", {}, "Worth a second look"), h("ol.beside.card.list.doubts", {}, doubts.map((one) => doubtRow(event, one))), h("h2", {}, "The gold")],
      posts.length > 0 && h("ol.beside.card.list.gold", {}, posts.map((post) => h("li", {}, h("div", {}, marked(post.text), h("div.meta", {}, byline(post)))))),
    ],
    keys: [[["A"], "Audit the gold", () => (location.hash = "#/audit")]],
  };
}

export async function auditPage() {
  const { blocks, html } = await getJson("audit", {}, { signal: null });
  const tables = blocks.filter((block) => block.rows).map(({ title, columns, rows, note }) =>
    [h("h2", {}, title), h("div.card.padded.audit", {}, table(columns, rows), note && h("p.note", {}, note))]);
  return {
    content: [
      h("section.card.padded", {}, h("h2", {}, "Audit"), blocks.filter((block) => !block.rows).map((text) => h("p", {}, text)),
        h("div.row", {}, button("primary", () => download("audit.html", html), {}, "Download, with charts and every pair"), h("a.button", { href: "#/gold" }, "Back to the gold"))),
      tables,
    ],
  };
}
