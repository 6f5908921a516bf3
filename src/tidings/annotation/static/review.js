// Settling disagreements; agreement; everyone's flags. Only this page shows who answered what.

import { button, undoButton, undoKey } from "./actions.js";
import { fill, h, kbd, link, number, table } from "./dom.js";
import { nextPlace } from "./home.js";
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

// A flag's value is the task in which it was raised, and its text is the note.
const flagRow = (flag) =>
  h("li", {}, h("a", { href: link([flag.value, flag.event], { post: flag.post.id }) }, marked(flag.post.text, flagMarks(flag)),
    h("div.meta", {}, badge("flagged", `⚑ ${flag.text || "Flagged"}`), h("bdi", {}, flag.annotator), h("bdi", {}, flag.title))));

export async function reviewPage({ event }) {
  const [count, onward, agreement, flags] = [h("span.count"), h("p.row"), h("div.card.padded"), h("ol.beside.card.list")];
  const [card, answers, aside] = [h("article.card.post", { ariaLive: "polite" }), h("div.answers"), h("aside.card")];
  const undoControl = undoButton(undo);
  const arrow = (key, ariaLabel, sign) => button("plain", () => move(key), { repeatable: true, ariaLabel }, sign);
  const tools = h("div.row.tools", {}, undoControl, h("span.spacer"), arrow("ArrowLeft", "Previous", "←"), arrow("ArrowRight", "Next", "→"));
  const desk = h("div.desk.review", {}, h("section.current", {}, card, answers, tools), aside);
  let next = null;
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
    fill(card,
      h("div.meta", {}, h("strong", {}, `#${view.at + 1}`), h("bdi", {}, item.title), byline(item.post), ruled && badge(ruled, `Settled by ${item.ruling[0]}`)),
      item.is_outdated && h("p.notice", {}, `Since this ruling, all have come to say “${ANSWERS[item.answers[0][1]]}”. Follow them, or rule the same again.`),
      marked(item.post.text, item.beside[0]?.against));
    fill(answers, choices);
    fill(aside, h("div.head", {}, h("h2", {}, item.subevent ? "The sub-event" : "Earlier posts, the most similar first")), h("ol.beside", {}, beside), legend());
    undoControl.ariaDisabled = !view.undo;
  }

  async function load(at) {
    view = await get("review", { event, at });
    count.textContent = view.total ? `${number(view.total - view.waiting.length)} of ${number(view.total)} settled` : "";
    if (view.item) showItem(view.item);
    desk.hidden = !view.item;
    next = view.waiting.length ? null : nextPlace((await get("home")).events, { event });
    fill(onward, next && [h("a.button.primary", { href: next.href }, kbd("Enter"), `Next: ${next.label}`), h("span.note", {}, "There is nothing to settle.")]);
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
    content: [h("div.top", {}, h("h2", {}, "Disagreements"), count), onward, desk, h("h2", {}, "Agreement"), agreement, h("h2", {}, "Flags"), flags],
    refresh: () => load(view.at),
    keys: [
      [[..."NKRPW"], "Settle it with the answer that has that key", answer],
      undoKey(undo, "Undo your last ruling"),
      [["Enter"], "When all are settled, the next step", () => next && (location.hash = next.href)],
      [["ArrowLeft", "ArrowRight"], "Previous or next disagreement", move],
    ],
  };
}
