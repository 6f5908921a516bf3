// The form for an import. Nothing is written until its preview has been seen and confirmed.

import { act, button, enqueue } from "./actions.js";
import { encoded, getJson, postJson, saveJson, showProblem } from "./api.js";
import { counted, field, fill, h } from "./dom.js";
import { ANSWERS } from "./posts.js";

const LARGEST_UPLOAD = 45 * 2 ** 20; // as Base64 it still fits a request
const CHANGES_SHOWN = 200;
const DATE_ORDERS = [["null", "Stop if unclear"], ["true", "Day first"], ["false", "Month first"]];

function account({ sentences, changes, texts }) {
  const spell = (value) => (Object.hasOwn(ANSWERS, value) ? ANSWERS[value] : value);
  const rows = changes.slice(0, CHANGES_SHOWN).map(({ annotator, post, subevent, before, after }, at) =>
    h("li", {}, h("bdi", {}, annotator), `: ${spell(before)} → `, h("strong", {}, spell(after)),
      h("div.note", {}, `${post} ${subevent} `, h("bdi", {}, texts[at]))));
  return [
    sentences.map((sentence) => h("p", {}, sentence)),
    h("ul", {}, rows),
    changes.length > rows.length && h("p.note", {}, `And ${counted(changes.length - rows.length, "more change")}.`),
  ];
}

/** `done` is called after an import or its undo. `offerUndo` shows the button for the store's last batch. */
export function importForm({ event = null, done }) {
  const chosen = h("input", { type: "file", multiple: true });
  const name = h("input", { name: "annotator", placeholder: "The file’s name", maxLength: 80, dir: "auto" });
  const order = h("select", {}, DATE_ORDERS.map(([value, label]) => h("option", { value }, label)));
  const overwrite = h("input", { type: "checkbox" });
  const older = h("label.row.tick", {}, overwrite, "Apply the older rows all the same, as corrections");
  const options = h("div", { hidden: true },
    h("div.row.start", {}, !event && field("Annotator, for rows that name none", name), field("Dates like 03/04/2025", order), h("button", {}, "Preview")),
    older);
  const [outcome, undo] = [h("div.outcome", { role: "status" }), h("div.row")];

  async function preview() {
    showProblem("");
    fill(outcome);
    if (!chosen.files.length) return;
    if ([...chosen.files].reduce((size, file) => size + file.size, 0) > LARGEST_UPLOAD) {
      throw new Error("The page takes 45 MB at a time. Import larger files from the command line.");
    }
    const files = await Promise.all([...chosen.files].map(encoded));
    const body = { files, event, annotator: name.value.trim() || null, day_first: JSON.parse(order.value), overwrite: overwrite.checked };
    const plan = await postJson("import", body, { signal: null });
    older.hidden = !plan.superseded && !overwrite.checked;
    const label = plan.changed ? `Import, and replace ${counted(plan.changed, event ? "sub-event" : "answer")}` : "Import";
    const confirm = button(plan.changed ? "caution" : "primary", () => save({ ...body, previewed: plan.changed }), {}, label);
    fill(outcome, account(plan), plan.added + plan.changed > 0 && confirm);
  }

  async function save(body) {
    const imported = await saveJson("import", body, { signal: null }).catch(async (error) => {
      if (error.status === 409) await preview();
      throw error;
    });
    chosen.value = "";
    options.hidden = true;
    fill(outcome, account(imported));
    await Promise.all([done(), offerUndo()]);
  }

  async function offerUndo() {
    const batch = await getJson("last-batch");
    async function takeBack() {
      fill(outcome, h("p", {}, await saveJson("undo-batch", { batch })));
      await Promise.all([done(), offerUndo()]);
    }
    fill(undo, batch && button("", takeBack, {}, `Undo ${batch.at(-1)}`));
  }

  // What was set for one person's file must not pass to the next person's.
  chosen.onchange = () => {
    [name.value, order.value, overwrite.checked] = ["", "null", false];
    [options.hidden, older.hidden] = [!chosen.files.length, true];
    enqueue(preview);
  };
  name.oninput = () => fill(outcome);
  order.onchange = overwrite.onchange = () => enqueue(preview);

  function onsubmit(submitted) {
    submitted.preventDefault();
    act(preview, submitted);
  }

  return { element: h("form.importing", { onsubmit }, field("Files", chosen), options, outcome, undo), offerUndo };
}
