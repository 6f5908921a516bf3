// Settling disagreements; agreement; everyone's flags. Only this page shows other people's answers.

import { button, undoButton } from "./actions.js";
import { fill, h, kbd, link, number, table } from "./dom.js";
import { ANSWERS, TASKS, badge, byline, day, flagMarks, legend, marked } from "./posts.js";
import { get, send } from "./session.js";

const coefficient = (value) => (value === null ? "–" : value.toFixed(3));
const agreed = ({ items, agreed }) => [number(items), `${((100 * agreed) / items).toFixed(1)}%`];

function agreementTables({ tasks }) {
  if (!tasks.length) return h("p.note", {}, "No item has been judged by two annotators yet.");
  const all = tasks.map((one) => [TASKS[one.task].name, ...agreed(one), coefficient(one.alpha), coefficient(one.ordinal_alpha)]);
  const pairs = tasks.flatMap(({ task, pairs }) => pairs.map((pair) =>
    [[`${TASKS[task].name}: `, h("bdi", {}, pair.first), " and ", h("bdi", {}, pair.second)], ...agreed(pair), coefficient(pair.kappa)]));
  return [
    table(["All annotators", "Items", "Agreed", "Krippendorff’s α", "Ordinal α"], all),
    table(["Each pair", "Items", "Agreed", "Cohen’s κ"], pairs),
    h("p.note", {}, "Rulings take no part. A coefficient is undefined where all answers are the same."),
  ];
}

const flagRow = (flag) =>
  h("li", {}, h("a", { href: link([flag.task, flag.event], { post: flag.post.id }) }, marked(flag.post.text, flagMarks(flag)),
    h("div.meta", {}, badge("flagged", `⚑ ${flag.note || "Flagged"}`), h("bdi", {}, flag.annotator), h("bdi", {}, flag.event))));

export async function reviewPage({ event }) {
  const [count, desk, agreement, flags] = [h("span.count"), h("div.desk.review"), h("div.card.padded"), h("ol.beside.card.list")];
  let view;

  async function rule(value) {
    const { task, event, post, subevent, seen } = view.item;
    await send("rule", { task, event, post: post.id, subevent, value, seen });
    const others = view.waiting.filter((at) => at !== view.at);
    await load(others.find((at) => at > view.at) ?? others[0] ?? view.at);
  }

  async function undo() {
    if (!view.undo) return;
    await send("undo-ruling", { event, step: view.undo.step });
    await load(view.undo.at);
  }

  function showItem(item) {
    const ruled = item.ruling?.[1];
    const choices = Object.entries(TASKS[item.task].answers).map(([value, key]) =>
      h("div", {}, button(value, () => rule(value), { ariaPressed: value === ruled }, kbd(key), ANSWERS[value]),
        h("p.voters", {}, item.answers.filter(([, given]) => given === value).map(([name]) => h("bdi.badge", {}, name)))));
    const beside = item.beside.map((other) =>
      h("li", {}, h("div", {}, marked(other.text, other.marks), h("div.meta", {}, item.subevent ? day(other.date) : byline(other)))));
    fill(desk,
      h("section.current", {},
        h("article.card.post", { ariaLive: "polite" },
          h("div.meta", {}, h("strong", {}, `#${view.at + 1}`), h("bdi", {}, item.title), byline(item.post), ruled && badge(ruled, `Settled by ${item.ruling[0]}`)),
          marked(item.post.text, item.beside[0]?.against)),
        h("div.answers", {}, choices),
        h("div.row.tools", {}, undoButton(undo, view.undo), h("span.spacer"),
          button("plain", () => move("ArrowLeft"), { ariaLabel: "Previous" }, "←"), button("plain", () => move("ArrowRight"), { ariaLabel: "Next" }, "→"))),
      h("aside.card", {}, h("div.head", {}, h("h2", {}, item.subevent ? "The sub-event" : "Earlier posts, the most similar first")), h("ol.beside", {}, beside), legend()));
  }

  async function load(at) {
    view = await get("review", { event, at });
    count.textContent = view.total ? `${number(view.total - view.waiting.length)} of ${number(view.total)} settled` : "";
    if (view.item) showItem(view.item);
    else fill(desk, h("p.note", {}, "There is nothing to settle."));
    fill(agreement, agreementTables(view.agreement));
    fill(flags, view.flags.map(flagRow), !view.flags.length && h("li.note", {}, "Nothing is flagged."));
  }

  function answer(key) {
    const [value] = Object.entries(TASKS[view.item?.task]?.answers ?? {}).find(([, its]) => its === key) ?? [];
    return value && rule(value);
  }

  const move = (key) => load(Math.max(0, view.at + (key === "ArrowLeft" ? -1 : 1)));
  await load(-1);
  return {
    title: event && view.item?.title,
    content: [h("div.top", {}, h("h2", {}, "Disagreements"), count), desk, h("h2", {}, "Agreement"), agreement, h("h2", {}, "Flags"), flags],
    refresh: () => load(view.at),
    keys: [
      [[..."NKRPW"], "Settle it with the answer that has that key", answer],
      [["U", "Backspace"], "Undo your last ruling", undo],
      [["ArrowLeft", "ArrowRight"], "Previous or next disagreement", move],
    ],
  };
}
