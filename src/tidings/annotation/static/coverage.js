// Coverage: a post against all of its event's sub-events. Each mark is saved at once; one key confirms the rest.

import { DIGITS, button } from "./actions.js";
import { counted, fill, h, isInSight, kbd } from "./dom.js";
import { ANSWERS, TASKS, day, legend, marked } from "./posts.js";

const ONE_NUMBER_MS = 1000;

export function coveragePanel(desk) {
  const answerKeys = Object.entries(TASKS.coverage.answers);
  const [heading, list] = [h("h2"), h("ol.beside")];
  let cursor = 0;
  let subject = ""; // the post and its sub-events, for which the cursor was placed
  let typed = { digits: "", time: 0 };

  const change = ({ id, seen }, value) => ({ subevent: id, value, seen });
  const reveal = () => list.children[cursor].scrollIntoView({ block: "nearest" });

  function mark(at, value) {
    point(at);
    return desk.save([change(desk.view.beside[at], value)], { stay: true });
  }

  function confirm() {
    return desk.save(desk.view.beside.map((subevent) => change(subevent, subevent.value ?? "none")));
  }

  function point(at) {
    cursor = Math.max(0, Math.min(at, desk.view.beside.length - 1));
    typed.digits = "";
    [...list.children].forEach((row, position) => row.classList.toggle("cursor", position === cursor));
    desk.compare(desk.view.beside[cursor]);
    reveal();
  }

  function type(digit) {
    const longer = (performance.now() - typed.time < ONE_NUMBER_MS ? typed.digits : "") + digit;
    const digits = longer <= desk.view.beside.length ? longer : digit;
    if (digits < 1 || digits > desk.view.beside.length) {
      throw new Error(`There is no sub-event ${longer}.`); // which also drops an answer typed ahead
    }
    point(digits - 1);
    typed = { digits, time: performance.now() };
  }

  function row(subevent, at) {
    const choices = answerKeys.map(([value, key]) => {
      const names = { title: ANSWERS[value], ariaLabel: ANSWERS[value], name: `${value} ${at}`, ariaPressed: subevent.value === value };
      return button(value, () => mark(at, value), { ...names, tabIndex: -1 }, h("span.short", {}, key), h("span.long", {}, ANSWERS[value]));
    });
    return h(`li.${subevent.value ?? ""}`, { onclick: () => getSelection().isCollapsed && point(at) },
      h("span.pick", {}, at + 1),
      h(`time.${desk.view.post.time?.startsWith(subevent.date) ? "same-day" : ""}`, {}, day(subevent.date)),
      h("div", {}, marked(subevent.text, subevent.marks)),
      h("span.choices", {}, choices));
  }

  function show(answers) {
    const { beside } = desk.view;
    const open = beside.filter(({ value }) => !value).length;
    const rest = open === beside.length ? "Not at all, for every sub-event" : `Not at all, for the other ${open}`;
    fill(answers, button("primary", confirm, { name: "confirm" }, kbd("Enter"), open ? rest : "Next"));
    fill(heading, counted(beside.length, "sub-event"));
    const top = list.scrollTop;
    fill(list, beside.map(row)).scrollTop = top;
    const now = JSON.stringify([desk.view.post.id, ...beside.map(({ id }) => id)]);
    // On a post that was reopened, the next key must not replace an old answer.
    const shared = beside.map(({ against, value }) => (open && value ? -1 : against.length));
    point(now === subject ? cursor : shared.indexOf(Math.max(...shared)));
    subject = now;
  }

  const hint = h("span.note.hint", {}, "Choose by number or ↑ ↓, then ", kbd("P"), " partly or ", kbd("W"), " whole");
  return {
    element: h("aside.card", {}, h("div.head", {}, heading, hint), list, legend()),
    show,
    reveal,
    confirm,
    keys: [
      [DIGITS, "Choose a sub-event by its number", type],
      [["ArrowUp", "ArrowDown"], "Choose the one above or below", (key) => point(cursor + (key === "ArrowDown" ? 1 : -1))],
      ...answerKeys.map(([value, key]) => [[key], `The post covers it: ${ANSWERS[value].toLowerCase()}`, () => (isInSight(list.children[cursor]) ? mark(cursor, value) : reveal())]),
    ],
  };
}
