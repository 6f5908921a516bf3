// Import and export, and the list of annotators.

import { button } from "./actions.js";
import { download, getJson, request, saveJson } from "./api.js";
import { ask, counted, field, fill, h } from "./dom.js";
import { importForm } from "./imports.js";
import { session, setAnnotator } from "./session.js";

async function exportAs(format, history) {
  const response = await request(`export?format=${format}&history=${history}`, { signal: null });
  download(`judgments.${format}`, await response.blob());
}

export async function filesPage() {
  const list = h("ol.beside.annotators");
  const form = importForm({ done: showAnnotators });
  const refresh = () => Promise.all([showAnnotators(), form.offerUndo()]);

  async function rename(name, names) {
    const input = h("input", { required: true, maxLength: 80, pattern: ".*\\S.*", dir: "auto", value: name });
    input.setAttribute("list", "others");
    const others = h("datalist", { id: "others" }, names.filter((other) => other !== name).map((value) => h("option", { value })));
    const note = h("p.note", {}, "Another annotator’s name merges the two. Where both answered, the answer that came in last stands.");
    const save = () => saveJson("annotator", { name, new_name: input.value });
    if (!(await ask(`Rename or merge ${name}`, [field("New name", input), others, note], "Save", { save }))) return;
    if (name.toLowerCase() === session.annotator.toLowerCase()) setAnnotator(input.value);
    await refresh();
  }

  async function remove(name, count) {
    const note = h("p", {}, `${counted(count, "judgment")} will no longer count. Rulings and sub-events stay, and you can undo this.`);
    if (await ask(`Remove ${name}?`, note, "Remove", { save: () => saveJson("annotator", { name }) })) await refresh();
  }

  async function showAnnotators() {
    const annotators = await getJson("annotators");
    const names = annotators.map(([name]) => name);
    const rows = annotators.map(([name, count]) =>
      h("li", {}, h("div", {}, h("bdi", {}, name), " ", h("span.count", {}, counted(count, "judgment"))),
        button("plain", () => rename(name, names), { ariaLabel: `Rename or merge ${name}` }, "Rename or merge"),
        button("plain", () => remove(name, count), { ariaLabel: `Remove ${name}` }, "Remove")));
    fill(list, rows, !rows.length && h("li.note", {}, "No one has judged yet."));
  }

  await refresh();
  return {
    content: [
      h("section.card.padded", {}, h("h2", {}, "Import or merge"),
        h("p", {}, "An export, another copy’s judgments.sqlite, the tweet paper’s files, or your own table. Choose files that belong together in one go. You will see what they change first."),
        h("p.note", {}, "Columns: id and new; or id, subevent and coverage; or, for sub-events, event, date and text."),
        form.element),
      h("section.card.padded", {}, h("h2", {}, "Annotators"), list),
      h("section.card.padded", {}, h("h2", {}, "Export"),
        h("p", {}, "Everyone’s answers, rulings, flags and sub-events. Building and auditing need no export: they read the collection."),
        h("div.row", {}, button("", () => exportAs("csv", false), {}, "CSV"), button("", () => exportAs("json", true), {}, "JSON, with history"))),
    ],
    refresh,
  };
}
