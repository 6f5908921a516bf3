// Who is judging. Their name goes with each request.

import { getJson, saveJson } from "./api.js";
import { $, ask, field, h } from "./dom.js";

// A tab keeps its own name, so that two people can share a browser. A new tab starts with the last one used.
export const session = { annotator: sessionStorage.annotator ?? localStorage.annotator ?? "", collection: "" };

export const get = (path, query) => getJson(path, { annotator: session.annotator, ...query });
export const send = (path, body) => saveJson(path, { annotator: session.annotator, ...body });

export function setAnnotator(name) {
  session.annotator = localStorage.annotator = sessionStorage.annotator = $("#who").textContent = name.trim();
}

export async function signIn({ change = false } = {}) {
  if (session.collection && !change) return;
  const { name, annotators } = await get("collection");
  while (change || !session.annotator) {
    const input = h("input", { required: true, maxLength: 80, pattern: ".*\\S.*", dir: "auto", value: session.annotator });
    input.setAttribute("list", "names");
    const names = h("datalist", { id: "names" }, annotators.map((value) => h("option", { value })));
    const note = h("p.note", {}, "Your answers are kept under this name. Use it again to resume.");
    const asked = ask("Who is judging?", [field("Your name", input), names, note], "Start", { optional: change });
    input.select();
    if (await asked) setAnnotator(input.value);
    change = false;
  }
  session.collection = name;
  setAnnotator(session.annotator);
}
