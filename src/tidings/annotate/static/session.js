// Who is working, and talking to the server.

import { $, ask, field, h } from "./dom.js";

const PATIENCE_MS = 20_000;

// A tab keeps its own name, so that two people can share a browser. A new tab starts with the last one used.
export const session = { annotator: sessionStorage.annotator ?? localStorage.annotator ?? "", collection: "" };

export class Refused extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export function takeToken() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (!token) return;
  localStorage.token = token;
  history.replaceState(null, "", "#/");
}

export async function request(path, options = {}) {
  const headers = { "Content-Type": "application/json" };
  if (localStorage.token) headers.Authorization = `Bearer ${localStorage.token}`;
  const response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(PATIENCE_MS), ...options }).catch(() => {
    throw new Refused("The server does not answer. Check that `tidings annotate` is running, then try again.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refused(body.error ?? `The server failed (${response.status}). See its terminal.`, response.status);
}

export async function get(path, query = {}) {
  return (await request(`${path}?${new URLSearchParams({ annotator: session.annotator, ...query })}`)).json();
}

export async function send(path, body, options) {
  showStatus("Saving…", "saving");
  try {
    const sent = JSON.stringify({ annotator: session.annotator, ...body });
    const answer = await (await request(path, { method: "POST", body: sent, ...options })).json();
    showStatus("Saved", "saved");
    return answer;
  } catch (error) {
    showStatus("Not saved", "failed");
    error.message = `Not saved. ${error.message}`;
    throw error;
  }
}

export function showStatus(text, kind = "") {
  Object.assign($("#status"), { textContent: text, className: kind });
}

export function showProblem(message) {
  Object.assign($("#problem"), { textContent: message, hidden: !message });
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
    if (await asked) session.annotator = localStorage.annotator = input.value.trim();
    change = false;
  }
  session.collection = name;
  sessionStorage.annotator = $("#who").textContent = session.annotator;
}
