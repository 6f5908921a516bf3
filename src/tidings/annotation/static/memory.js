// Redundancy and removed posts: two answers, and the annotator's memory of what was new.

import { DIGITS, button, enqueue } from "./actions.js";
import { ask, fill, h, isInSight, kbd, number } from "./dom.js";
import { ANSWERS, TASKS, byline, legend, marked } from "./posts.js";

export function memoryPanel(desk) {
  const { task } = desk.place;
  const numbered = task === "redundancy";
  const answerKeys = Object.entries(TASKS[task].answers);
  const [heading, list] = [h("h2"), h("ol.beside")];
  const search = h("input", { type: "search", placeholder: "Search memory  ( / )", ariaLabel: "Search memory", dir: "auto" });
  let cursor = 0;
  let searching = false;

  async function answer(value, repeats = "") {
    const { post } = desk.view;
    const addsCopy = post.is_copy && post.value !== value && ["new", "restored"].includes(value);
    const warning = h("p", {}, "A post with the same words is in the gold already.");
    if (addsCopy && !(await ask("Keep a second copy?", warning, "Keep both"))) return;
    await desk.save([{ value, repeats, seen: post.seen }]);
  }

  const repeats = (other) => answer("known", other.is_later ? "" : other.id);

  function pick(digit) {
    const other = desk.view.beside[digit - 1];
    if (!other) return;
    if (isInSight(list.children[digit - 1])) return repeats(other);
    reveal(digit - 1); // the same key then answers
  }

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
          other.is_later && h("span.badge.flagged", {}, "Later, and already kept"),
          other.is_kept ? !other.is_judged && numbered && h("span.badge", {}, "Not judged yet") : h("span.badge.flagged", {}, "Out of the gold"),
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

  function reveal(at) {
    point(at);
    list.children[cursor].scrollIntoView({ block: "nearest" });
  }

  search.oninput = () => enqueue(() => search.value === desk.view.search || reload());
  return {
    element: h("aside.card", {}, h("div.head", {}, heading, search), list, legend()),
    show,
    keys: [
      ...answerKeys.map(([value, key]) => [[key], ANSWERS[value], () => answer(value)]),
      ...(numbered ? [[DIGITS, "Already known, and it repeats that post of the memory", pick]] : []),
      [["ArrowUp", "ArrowDown"], "Compare with another post of the memory", (key) => reveal(cursor + (key === "ArrowDown" ? 1 : -1))],
      [["/"], "Search the memory; Enter keeps the search, Esc clears it", () => search.focus(), { instant: true }],
    ],
  };
}
