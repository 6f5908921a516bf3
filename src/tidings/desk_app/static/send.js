// Send: the preview of just what will leave, its exports, and the handover.

import { download, postJson, request } from "./api.js";
import { analyst } from "./dialogs.js";
import { $, counted, fill, h } from "./dom.js";
import { state, when } from "./state.js";

const EXPORTS = [["HTML", "html", "html"], ["Word", "docx", "docx"], ["Markdown", "markdown", "md"]];

/** Gives true if the brief was handed over. */
export function showSend() {
  const { handovers, title } = state.screen;
  const earlier = ({ number, time, author, lines }) => h("option", { value: number }, `${when(time)} · ${author ?? "tidings update"} · ${counted(lines, "line")}`);
  const which = h("select", { ariaLabel: "What to send", onchange: () => attempt(preview) },
    state.screen.new && h("option", { value: "new" }, "What is new since the last handover"),
    h("option", { value: "whole" }, "The whole brief"),
    handovers.length > 0 && h("optgroup", { label: "Earlier handovers" }, handovers.map(earlier)));
  const form = h("select", { ariaLabel: "Preview as", onchange: paint }, ["Page", "Text", "Markdown"].map((name) => h("option", { value: name.toLowerCase() }, name)));
  const [sheet, said] = [h("div.sheet", {}), h("p.said", { role: "status" })];
  const action = (name, label, run) => h(`button.${name}`, { type: "button", onclick: () => attempt(run) }, label);
  const handOver = action("primary", "Hand over", finish);
  let draft;
  let isBusy = false;

  function paint() {
    const frame = () => h("iframe", { title: "Preview", src: `drafts/${draft.key}` });
    fill(sheet, draft && (form.value === "page" ? frame() : h("pre", { tabIndex: 0 }, draft[form.value])));
    handOver.hidden = Boolean(+which.value);
  }

  async function preview() {
    draft = null;
    paint();
    draft = await postJson("drafts", { only_new: which.value === "new", handover: +which.value || null }, { signal: null });
    paint();
    return +which.value ? "As it was handed over." : "This is just what will leave. Private details in the quotes are masked. A handover cannot be undone.";
  }

  async function attempt(run) {
    if (isBusy) return;
    dialog.ariaBusy = which.disabled = isBusy = true;
    said.textContent = "Working…";
    try {
      if (!draft && run !== preview) throw Object.assign(new Error("There was no preview. Check this one."), { status: 409 });
      Object.assign(said, { className: "said", textContent: await run() });
    } catch (error) {
      if (error.status === 409) await preview().catch(() => {});
      Object.assign(said, { className: "said problem", textContent: error.message });
    }
    dialog.ariaBusy = which.disabled = isBusy = false;
    if (!dialog.contains(document.activeElement)) which.focus();
  }

  async function save(format, extension) {
    const stem = `${title ?? "brief"} ${which.value === "new" ? "update" : "brief"}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
    download(`${stem}.${extension}`, await (await request(`drafts/${draft.key}/${format}`)).blob());
    return `Saved as ${stem}.${extension}.`;
  }

  async function copy() {
    if (!navigator.clipboard) throw new Error("This browser lets only https pages copy. Preview it as text, and copy that.");
    await navigator.clipboard.writeText(await (await request(`drafts/${draft.key}/text`)).text());
    return "Copied as text.";
  }

  async function finish() {
    const author = await analyst();
    if (!author) return "Not handed over.";
    await postJson(`drafts/${draft.key}/handover`, { author }, { signal: null });
    dialog.close("yes");
  }

  const dialog = h("dialog.send", { ariaLabel: "Send" },
    h("div.row", {}, h("h2", {}, "Send"), which, form, h("span.spacer", {}), h("button.plain", { type: "button", onclick: () => dialog.close() }, "Close")),
    sheet,
    h("div.row", {}, EXPORTS.map(([label, ...rest]) => action("", label, () => save(...rest))), action("", "Copy text", copy), said, handOver));
  handOver.title = "Mark this as told, so that the next brief starts from here. It cannot be undone";
  document.body.append(dialog);
  dialog.showModal();
  attempt(preview);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      $("main").focus({ preventScroll: true });
      resolve(dialog.returnValue === "yes");
    };
  });
}
