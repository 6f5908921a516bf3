// Each event's progress, and where to go on.

import { counted, h, kbd, link, number } from "./dom.js";
import { TASKS } from "./posts.js";
import { get } from "./session.js";

const unfinished = ({ done, total }) => done < total;

/** The next step towards a finished gold: the last task in any event, then the tasks in order, then the team's. */
export function nextPlace(events, last) {
  const at = Math.max(0, events.findIndex(({ id }) => id === last?.event));
  const ordered = [...events.slice(at), ...events.slice(0, at)].filter(({ candidates }) => candidates);
  const steps = [
    ...[last?.task ?? "redundancy", ...Object.keys(TASKS)].map((task) => [task, TASKS[task].name, ({ tasks }) => unfinished(tasks[task])]),
    ["review", "Settle disagreements", ({ disputed }) => disputed],
    ["subevents", "Add sub-events for coverage", ({ subevents }) => !subevents],
    ["gold", "See the finished gold", () => true],
  ];
  for (const [page, name, waits] of steps) {
    const event = ordered.find(waits);
    if (event) return { page, href: link([page, event.id]), label: ordered.length > 1 ? `${name} · ${event.title}` : name };
  }
}

function meter({ done, total }) {
  const count = h("span.count", {}, done === total ? `✓ ${number(total)}` : `${number(done)} of ${number(total)}`);
  return [h("progress", { max: total, value: done, ariaHidden: true }), count];
}

function cell(event, task) {
  const work = event.tasks[task];
  const name = h("span.label", {}, TASKS[task].name);
  if (task === "coverage" && !event.subevents) {
    return h("div", {}, name, h("a.note", { href: link(["subevents", event.id]) }, "Add sub-events"));
  }
  if (!work.total) return h("div", {}, name, h("span.note", {}, "–"));
  const others = work.others.map(([other, done]) => h("span", {}, h("bdi", {}, other), ` ${number(done)}`));
  const flagged = work.flagged > 0 && h("a.flagged", { href: link([task, event.id, "list"], { only: "flagged" }) }, `⚑ ${work.flagged}`);
  const ariaLabel = `${TASKS[task].name}, ${event.title}: ${work.done} of ${work.total}`;
  return h("div", {}, name, h("a.meter", { href: link([task, event.id]), ariaLabel }, meter(work)), h("span.others", {}, flagged, others));
}

function row(event) {
  const title = h("a", { href: link(["redundancy", event.id]), dir: "auto" }, event.title);
  const disputed = event.disputed > 0 && h("a.flagged", { href: link(["review", event.id]) }, `${number(event.disputed)} to settle`);
  return h("li", {}, h("div.name", {}, title, disputed), Object.keys(TASKS).map((task) => cell(event, task)));
}

export async function homePage() {
  const view = await get("home");
  const events = view.events.filter(({ candidates }) => candidates);
  const empty = view.events.filter(({ candidates }) => !candidates).map(({ title }) => title);
  const sum = (count) => events.reduce((total, event) => total + count(event), 0);
  const totals = Object.entries(TASKS).map(([task, { name }]) => {
    const [done, total] = ["done", "total"].map((key) => sum(({ tasks }) => tasks[task][key]));
    return h("div", {}, h("strong", {}, name), total > 0 && h("span.meter", {}, meter({ done, total })));
  });
  const next = nextPlace(events, view.last);
  const disputed = sum((event) => event.disputed);
  const lead = next.page === "gold" ? "" : view.last ? "Continue: " : "Start: ";
  return {
    content: [
      h("div.row.start", {}, h("a.button.primary", { href: next.href }, kbd("Enter"), lead + next.label),
        next.page !== "gold" && h("a.button", { href: "#/gold" }, kbd("G"), "The gold"),
        h("a.button", { href: "#/review" }, kbd("D"), "Disagreements and flags", disputed > 0 && h("span.badge.flagged", {}, number(disputed))),
        h("a.button", { href: "#/files" }, kbd("I"), "Import, export, annotators")),
      h("ul.events.card", {}, h("li.totals", {}, h("div.name", {}, h("strong", {}, counted(events.length, "event"))), totals), events.map(row)),
      empty.length > 0 && h("p.note", {}, `No candidates in: ${empty.join(", ")}.`),
    ],
    keys: [
      [["Enter"], "Go on with the next step", () => (location.hash = next.href)],
      [["G"], "The gold, and its audit", () => (location.hash = "#/gold")],
      [["D"], "Disagreements, agreement and flags", () => (location.hash = "#/review")],
      [["I"], "Import, export, annotators", () => (location.hash = "#/files")],
    ],
  };
}
