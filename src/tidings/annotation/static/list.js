// All of a task's posts: search them, open one, or give one answer to all that are found.

import { button, enqueue, undoButton, undoKey } from "./actions.js";
import { ask, counted, fill, h, link, number } from "./dom.js";
import { ANSWERS, TASKS, badge, byline, flagMarks, marked, undone } from "./posts.js";
import { get, send } from "./session.js";
import { tabs } from "./tabs.js";

export async function listPage(place, query) {
  const values = Object.keys(TASKS[place.task].answers);
  const states = [["", "All"], ["unjudged", "Unjudged"], ["flagged", "Flagged"], ...values.map((value) => [value, ANSWERS[value]])];
  const only = h("select", { ariaLabel: "Show" }, states.map(([value, name]) => h("option", { value, selected: value === query.only }, name)));
  const search = h("input", { type: "search", placeholder: "Words, author or note  ( / )", ariaLabel: "Search", dir: "auto", value: query.search ?? "" });
  const [count, bulk, list] = [h("span.count"), h("span.row"), h("ol.beside.card.list")];
  const address = (post) => link([place.task, place.event], post && { post });
  const [undoControl, said] = [undoButton(undo), h("span.note", { role: "status" })];
  let shown = 500;
  let view;

  async function judgeAll(posts, value) {
    const question = `Mark ${counted(posts.length, "unjudged post")} “${ANSWERS[value]}”?`;
    const instead = { new: ANSWERS.known, restored: ANSWERS.removed }[value];
    const copies = instead && view.copies > 0 && h("p", {}, `Copies of another post get “${instead}” instead: ${number(view.copies)}.`);
    if (!(await ask(question, [copies, h("p.note", {}, "One undo takes them all back.")], "Mark them"))) return;
    await send("judge-all", { ...place, posts: posts.map(({ id }) => id), value });
    await load();
  }

  async function undo() {
    if (!view.undo) return;
    const after = await send("undo", { ...place, step: view.undo });
    await load();
    said.textContent = undone(after.undone);
  }

  function row(post) {
    return h("li", {}, h("a", { href: address(post.id) },
      marked(post.text, flagMarks(post.flag), search.value),
      h("div.meta", {}, post.value && badge(post.value), post.flag && badge("flagged", `⚑ ${post.flag.note || "Flagged"}`), byline(post))));
  }

  async function load() {
    const filters = { search: search.value, only: only.value };
    view = await get("list", { ...place, ...filters, shown });
    const unjudged = view.posts.filter(({ value }) => !value);
    count.textContent = counted(view.found, "post");
    said.textContent = "";
    undoControl.ariaDisabled = !view.undo;
    fill(bulk, unjudged.length > 0 && [
      h("span.note", {}, `Mark the ${number(unjudged.length)} unjudged below:`),
      (place.task === "coverage" ? ["none"] : values).map((value) => button("", () => judgeAll(unjudged, value), {}, ANSWERS[value])),
    ]);
    const more = button("plain", () => ((shown += 500), load()), {}, "Show more");
    fill(list, view.posts.map(row), view.found > shown && h("li", {}, more), !view.found && h("li.note", {}, "No post matches."));
    if (location.hash.includes("/list")) history.replaceState(null, "", link([place.task, place.event, "list"], filters));
    return view;
  }

  search.oninput = only.onchange = () => enqueue(load);
  return {
    title: (await load()).title,
    content: [tabs(place, count), h("div.row.start", {}, search, only, undoControl, said, h("span.spacer"), bulk), list],
    refresh: load,
    keys: [
      [["/"], "Search", () => search.focus(), { instant: true }],
      undoKey(undo, "Undo"),
      [["L", "Escape"], "Back to judging", () => (location.hash = address())],
    ],
  };
}
