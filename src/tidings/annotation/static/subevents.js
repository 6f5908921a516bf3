// An event's sub-events: type them in, import them, reword or remove them. The whole team shares them.

import { act, button, catchUp } from "./actions.js";
import { ask, counted, field, fill, h, link } from "./dom.js";
import { importForm } from "./imports.js";
import { day, marked } from "./posts.js";
import { get, send } from "./session.js";
import { tabs } from "./tabs.js";

const inputs = ({ date, text }) => ({
  date: h("input", { type: "date", value: date ?? "", min: "1000-01-01", max: "2999-12-31" }),
  text: h("input", { required: true, pattern: ".*\\S.*", maxLength: 10_000, dir: "auto", value: text ?? "" }),
});
const fields = ({ date, text }) => [field("Date", date), field("What happened", text)];
const values = ({ date, text }) => ({ date: date.value, text: text.value });

export async function subeventsPage(place) {
  const { event } = place;
  const first = await get("subevents", { event });
  const [count, list, onward] = [h("span.count"), h("ol.beside.card.list"), h("div.row.start")];
  let current = [];
  const fresh = inputs({ date: first.span[0]?.slice(0, 10) });
  const refresh = async () => show(await get("subevents", { event }));
  const save = async (change) => show(await send("subevents", { event, ...change, date: change.date || null }));

  async function edit(subevent) {
    const edited = inputs(subevent);
    const note = h("p.note", {}, "Its judgments stay. For something else that happened, add a new one.");
    const latest = () => current.find(({ id }) => id === subevent.id) ?? subevent;
    const saveEdit = () => save({ ...latest(), removed: false, ...values(edited) }).catch(catchUp).catch((error) => {
      if (error.status === 409) note.textContent = `It now reads: ${latest().text} Save again to replace that.`;
      throw error;
    });
    await ask("Edit the sub-event", [fields(edited), note], "Save", { save: saveEdit });
  }

  function row(subevent) {
    const { removed } = subevent;
    return h(`li.${removed ? "gone" : ""}`, {}, h("div", {}, marked(subevent.text), h("div.meta", {}, day(subevent.date))),
      !removed && button("plain", () => edit(subevent), { name: `edit ${subevent.id}` }, "Edit"),
      button("plain", () => save({ ...subevent, removed: !removed }), { name: `remove ${subevent.id}` }, removed ? "Put back" : "Remove"));
  }

  function show({ subevents }) {
    current = subevents;
    const listed = subevents.filter(({ removed }) => !removed).length;
    count.textContent = counted(listed, "sub-event");
    fill(onward, h(`a.button.${listed ? "primary" : ""}`, { href: link([listed ? "coverage" : "gold", event]) }, listed ? "Next: Judge coverage" : "Skip coverage, and see the gold"));
    fill(list, subevents.map(row), !subevents.length && h("li.note", {}, "None yet. Coverage is judged against these."));
  }

  function onsubmit(submitted) {
    submitted.preventDefault();
    const change = values(fresh);
    act(async () => {
      await save(change);
      if (fresh.text.value === change.text) fresh.text.value = "";
    }, submitted);
  }

  show(first);
  return {
    title: first.title,
    content: [
      tabs(place, count),
      h("form.row.start.adding", { onsubmit }, fields(fresh), h("button.primary", {}, "Add")),
      first.span[0] && h("p.note", {}, `The posts run from ${day(first.span[0])} to ${day(first.span[1])}.`),
      list,
      onward,
      h("h2", {}, "Import a table"),
      h("p.note", {}, "It needs a column named text, and may have date and id."),
      importForm({ event, done: refresh }).element,
    ],
    shown: () => fresh.text.focus(),
    refresh,
    keys: [[["Enter"], "Judge coverage (after Esc)", () => (location.hash = link(["coverage", event]))]],
  };
}
