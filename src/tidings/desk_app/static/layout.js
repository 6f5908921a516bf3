// The screen's regions, and repainting them so that what is being read stays where it is.

import { button } from "./actions.js";
import { trouble } from "./dialogs.js";
import { $, counted, fill, h, kbd, number } from "./dom.js";
import { alertItem, callItem, figureItem, lineItem, noteItem, postItem } from "./items.js";
import { paneContent, paneTitle, searchForm } from "./pane.js";
import { badge, capitalized, state, when } from "./state.js";

const SOME_CALLS = 50;
const UNDATED = "These posts have no times, so which figure is the latest, and what replaces what, are only guesses. Check each one.";

/** `commands` has what the buttons do. */
export function createLayout(commands) {
  const command = (name, key, label) => button(name, commands[key], {}, kbd(key), label);
  const region = (id, ...fixed) => {
    const [title, count, body] = [h("h2", {}), h("span.count", {}), h("div.body", {})];
    return { title, count, body, element: h("section.card.region", { id }, h("div.head", {}, title, count, fixed[0]), fixed[1], body) };
  };
  const brief = region("brief", command("plain", "E", "Title and length"));
  const [fresh, calls] = [region("new"), region("calls")];
  const back = button("plain.back", commands.Escape, {}, kbd("Esc"), "Back");
  const pane = region("pane", back, searchForm);
  const [summary, live, down, alerts, figures] = [h("p.summary", {}), h("span", {}), h("p.down", { role: "alert" }), h("ol.alerts", {}), h("ol.figures", { ariaLabel: "Latest figures" })];
  const tools = h("div.row.tools", {}, summary, button("plain", commands.A, {}, live), down, h("span.spacer", {}),
    button("narrow", commands["/"], {}, "Search"), command("", "N", "Note"), command("", "D", "Decisions"), command("primary", "S", "Send"));
  const waiting = Object.assign(button("primary.waiting", commands.R, {}), { hidden: true });
  const [actions, done] = [h("div.row.actions", {}), h("span.done", { role: "status", dir: "auto" })];
  const bar = h("div.bar", {}, actions, done, button("plain", commands.U, { repeatable: true, title: "Undo your last decision" }, kbd("U"), "Undo"));
  const columns = h("div.columns", {}, brief.element, h("div.middle", {}, fresh.element, calls.element), pane.element);
  const open = { calls: false, closed: false };
  const reveal = (name, label) => button("plain.more", () => ((open[name] = !open[name]), commands.repaint()), {}, label);

  const titled = ({ title, count }, ...texts) => ([title.textContent, count.textContent] = texts);
  const empty = (text) => h("p.empty", {}, text);
  const quiet = empty(""); // stands for what is new while nothing is

  function sections(list, lines) {
    const starts = lines.flatMap((line, at) => (at && lines[at - 1].section === line.section ? [] : [at]));
    return starts.map((start, at) => [
      lines[start].section && h("h3", {}, capitalized(lines[start].section)),
      h("ol", {}, lines.slice(start, starts[at + 1]).map((_, offset) => lineItem(list, lines, start + offset))),
    ]);
  }

  function paintStatus(screen = state.screen) {
    const failing = state.inputs.filter(({ problem }) => problem);
    const watched = state.inputs.filter(({ is_live }) => is_live).length;
    fill(summary, h("b", {}, counted(screen.documents, "post")), screen.latest && ` · latest ${when(screen.latest, { zone: true })} `,
      state.screen.alerts.length > 1 && badge("against", counted(state.screen.alerts.length, "alert"))); // their list may scroll
    fill(live, state.isLost ? badge("against", "Not connected") : failing.length ? badge("against", `${counted(failing.length, "source")} down`) : watched ? badge("for", `● ${counted(watched, "live source")}`) : badge("", "Add sources"));
    const message = [...failing.map((input) => `${input.name}: ${trouble(input)}`), ...(screen.latest ? [] : [UNDATED])].join("\n");
    if (message !== down.textContent) down.textContent = down.title = message;
    const [waits, { pending }] = [screen.documents - state.screen.documents, state.screen];
    const found = pending ? `No news in ${counted(pending, "new post")}` : "No new posts";
    quiet.textContent = waits > 0 ? `${counted(waits, "new post")} waiting.`
      : state.isLost ? "Not connected, so there may be news."
      : failing.length ? `${found} from the sources that answer. ${counted(failing.length, "source")} down.` : `${found}.`;
  }

  function paintNew({ handovers: [last], new: lines, figures, withdrawn, decisions }) {
    titled(fresh, "New", last ? `since ${when(last.time)} · ${last.author ?? "tidings update"}` : "");
    if (!lines) return fill(fresh.body, empty("Nothing has been handed over, so the whole brief is new."));
    const changes = [...figures.filter((each) => each.is_new).map((each) => `${each.name}: ${each.was ? `${each.was} → ` : ""}${each.amount}`), ...withdrawn];
    const notes = decisions.filter(({ kind, number }) => kind === "note" && number > (last?.decisions ?? 0));
    fill(fresh.body, changes.length > 0 && h("p.changes", {}, changes.map((text) => badge("pin", text))), h("ol", {}, notes.map((note) => noteItem("new", note))),
      h("ol", {}, lines.map((_, at) => lineItem("new", lines, at))), !lines.length && !changes.length && !notes.length && quiet);
  }

  function paintCalls(all) {
    const [opened, closed] = [true, false].map((is) => all.filter(({ is_open }) => is_open === is));
    titled(calls, "Calls for help", `${number(opened.length)} open`);
    fill(calls.body, h("ol", {}, opened.slice(0, open.calls ? undefined : SOME_CALLS).map(callItem)), !opened.length && empty("None is open."),
      opened.length > SOME_CALLS && reveal("calls", open.calls ? "Show fewer" : `Show ${number(opened.length - SOME_CALLS)} older`),
      closed.length > 0 && reveal("closed", `${open.closed ? "Hide" : "Show"} ${number(closed.length)} closed`), open.closed && h("ol", {}, closed.map(callItem)));
  }

  function paintPane() {
    titled(pane, ...paneTitle());
    back.classList.toggle("narrow", !state.subject);
    fill(pane.body, paneContent((label) => button("plain.more", commands.more, {}, `Show ${label}`)));
  }

  function paint() {
    const { screen } = state;
    $("#title").textContent = screen.title ?? "Desk";
    paintStatus();
    fill(alerts, screen.alerts.map(alertItem));
    fill(figures, screen.figures.map(figureItem));
    titled(brief, "Brief", `${screen.words} of ${screen.budget} words`);
    fill(brief.body, h("ol", {}, screen.decisions.filter(({ kind }) => kind === "note").map((note) => noteItem("brief", note))), sections("brief", screen.lines),
      screen.joining.length > 0 && [h("h3", {}, "Pinned, and being read"), h("ol", {}, screen.joining.map((post) => postItem("joining", post)))],
      !screen.lines.length && empty("No news that can be quoted yet. Search for a post, and pin it."), screen.notes.map(empty));
    paintNew(screen);
    paintCalls(screen.calls);
    paintPane();
  }

  const jump = (label, { element }) => button("plain", () => element.scrollIntoView(), {}, `${label} ↓`);
  const jumps = h("nav.row.narrow", {}, jump("Brief", brief), jump("New", fresh), jump("Calls", calls));
  const element = h("div.desk", {}, tools, jumps, alerts, figures, columns, waiting, bar);
  return { element, actions, done, waiting, paint, paintPane, paintStatus, pane };
}

export const items = (within = document) => [...within.querySelectorAll(".item")].filter((item) => item.checkVisibility());
export const itemOf = (key) => $(`.item[data-key="${CSS.escape(key)}"]`);

function scrollerOf(item) {
  const body = item.closest(".body");
  return body && getComputedStyle(body).overflowY !== "visible" ? body : document.scrollingElement;
}

function isShown(item) {
  const [own, scroller] = [item.getBoundingClientRect(), scrollerOf(item)];
  const frame = scroller === document.scrollingElement ? { top: 0, bottom: innerHeight } : scroller.getBoundingClientRect();
  return own.bottom > frame.top + 8 && own.top < frame.bottom - 8;
}

/** Repaint, and scroll each list back to what it showed. Says whether all that was in sight is still in its place. */
export function steadily(repaint) {
  const shown = items().filter(isShown).sort((a, b) => (b.dataset.key === state.selected) - (a.dataset.key === state.selected));
  const before = shown.map((item) => ({ key: item.dataset.key, ...item.getBoundingClientRect().toJSON(), scroller: scrollerOf(item) }));
  const scrolls = new Map(before.map(({ scroller }) => [scroller, scroller.scrollTop]));
  repaint();
  for (const [scroller, scrollTop] of scrolls) {
    scroller.scrollTop = scrollTop;
    const anchor = before.find((each) => each.scroller === scroller && itemOf(each.key));
    // A list that was at its top stays there, or what is added above would go unseen.
    if (anchor && scrollTop) scroller.scrollTop += itemOf(anchor.key).getBoundingClientRect().top - anchor.top;
  }
  return before.every(({ key, top }) => Math.abs(itemOf(key)?.getBoundingClientRect().top - top) < 2);
}
