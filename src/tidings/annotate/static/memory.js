// Redundancy and removed posts: two answers, and the annotator's memory of what was new.

import { DIGITS, button, enqueue } from "./actions.js";
import { fill, h, kbd, number } from "./dom.js";
import { ANSWERS, TASKS, byline, legend, marked } from "./posts.js";

export function memoryPanel(desk) {
  const { task } = desk.place;
  const numbered = task === "redundancy";
  const answerKeys = Object.entries(TASKS[task].answers);
  const [heading, list] = [h("h2"), h("ol.beside")];
  const search = h("input", { type: "search", placeholder: "Search memory  ( / )", ariaLabel: "Search memory", dir: "auto" });
  let cursor = 0;
  let searching = false;

  const answer = (value, repeats = "") => desk.save([{ value, repeats, seen: desk.view.post.seen }]);
  const repeats = (other) => other && answer("known", other.id);

  async function reload(more) {
    if (!desk.view.post) return;
    searching = true;
    await desk.load(desk.view.post.id, { search: search.value, ...more }).finally(() => (searching = false));
  }

  function point(at) {
    cursor = Math.max(0, Math.min(at, desk.view.beside.length - 1));
    [...list.children].forEach((row, position) => row.classList.toggle("cursor", position === cursor));
    desk.compare(desk.view.beside[cursor]);
  }

  function row(other, at) {
    const title = "Already known: it repeats this post";
    return h("li", { onclick: () => getSelection().isCollapsed && point(at) },
      numbered && button("pick", () => repeats(other), { title, ariaLabel: `Repeats post ${at + 1}` }, at < 9 ? at + 1 : "="),
      h("div", {},
        marked(other.text, other.marks, desk.view.search),
        h("div.meta", {}, byline(other),
          other.is_match && h("span.badge", {}, "The filter’s match"),
          other.id === desk.view.post.repeats && h("span.badge.known", {}, "Repeated"))));
  }

  function show(answers) {
    const { post, beside, remembered, found, search: sought } = desk.view;
    if (!searching && document.activeElement !== search) search.value = sought;
    fill(answers, answerKeys.map(([value, key]) =>
      button(value, () => answer(value), { ariaPressed: post.value === value }, kbd(key), ANSWERS[value])));
    fill(heading, "Memory ", h("span.count", {}, sought ? `${number(found)} of ${number(remembered)}` : number(remembered)));
    fill(list, beside.map(row),
      found > beside.length && h("li", {}, button("plain", () => reload({ shown: beside.length + 200 }), {}, `Show more of the other ${number(found - beside.length)}`)),
      !found && h("li.note", {}, remembered ? "Nothing in memory has those words." : "Posts that you mark New gather here, the most similar first."));
    list.scrollTop = 0;
    point(0);
  }

  function move(key) {
    point(cursor + (key === "ArrowDown" ? 1 : -1));
    list.children[cursor].scrollIntoView({ block: "nearest" });
  }

  search.oninput = () => enqueue(() => search.value === desk.view.search || reload());
  return {
    element: h("aside.card", {}, h("div.head", {}, heading, search), list, legend()),
    show,
    keys: [
      ...answerKeys.map(([value, key]) => [[key], ANSWERS[value], () => answer(value)]),
      ...(numbered ? [[DIGITS, "Already known, and it repeats that post of the memory", (key) => repeats(desk.view.beside[key - 1])]] : []),
      [["ArrowUp", "ArrowDown"], "Compare with another post of the memory", move],
      [["/"], "Search the memory; Enter keeps the search, Esc clears it", () => search.focus(), { instant: true }],
    ],
  };
}
