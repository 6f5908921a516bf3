// Import, merge and export.

import { act, button } from "./actions.js";
import { field, h } from "./dom.js";
import { request, send } from "./session.js";

const LARGEST_UPLOAD = 45 * 2 ** 20; // as Base64 it still fits a request

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`Cannot read ${file.name}. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

export function importForm({ event = null, done } = {}) {
  const chosen = h("input", { type: "file", multiple: true, required: true });
  const name = h("input", { placeholder: "The file’s name", maxLength: 80, dir: "auto" });
  const orders = [["null", "Stop if unclear"], ["true", "Day first"], ["false", "Month first"]];
  const order = h("select", {}, orders.map(([value, label]) => h("option", { value }, label)));
  const outcome = h("p.outcome", { role: "status" });

  async function upload() {
    outcome.textContent = "";
    if ([...chosen.files].reduce((size, file) => size + file.size, 0) > LARGEST_UPLOAD) {
      throw new Error("The page takes 45 MB at a time. For more, use `tidings annotate COLLECTION --import FILE`.");
    }
    const files = await Promise.all([...chosen.files].map(encoded));
    const body = { files, event, annotator: name.value.trim() || null, day_first: JSON.parse(order.value) };
    outcome.textContent = (await send("import", body, { signal: null })).summary;
    chosen.value = "";
    await done?.();
  }

  function onsubmit(submitted) {
    submitted.preventDefault();
    act(upload, submitted);
  }

  return h("form", { onsubmit },
    h("div.row.start", {}, field("Files", chosen), !event && field("Annotator, for rows that name none", name),
      field("Dates like 03/04/2025", order), h("button.primary", {}, "Import")),
    outcome);
}

async function download(format, history) {
  const href = URL.createObjectURL(await (await request(`export?format=${format}&history=${history}`, { signal: null })).blob());
  h("a", { href, download: `judgments.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function filesPage() {
  return {
    content: [
      h("section.card.padded", {}, h("h2", {}, "Import or merge"),
        h("p", {}, "An export, another copy’s judgments.sqlite, the tweet paper’s files, or your own table. Choose files that belong together in one go."),
        h("p.note", {}, "Columns: id and new; or id, subevent and coverage; or, for sub-events, event, date and text. Importing a file twice changes nothing."),
        importForm()),
      h("section.card.padded", {}, h("h2", {}, "Export"),
        h("p", {}, "Everyone’s answers, rulings, flags and sub-events. Building and auditing need no export: they read the collection."),
        h("div.row", {}, button("", () => download("csv", false), {}, "CSV"), button("", () => download("json", true), {}, "JSON, with history"))),
    ],
  };
}
