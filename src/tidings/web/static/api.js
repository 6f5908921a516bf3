// Talking to the server, and telling the user how it went.

import { $, h } from "./dom.js";

const PATIENCE_MS = 20_000;

/** The printed address ends in the token, if there is one. It is kept, and taken out of the address bar. */
export function takeToken() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (!token) return;
  localStorage.token = token;
  history.replaceState(null, "", "#/");
}

/** `options` go to fetch: `{ signal: null }` waits as long as it takes. A refusal's error has its `status`. */
export async function request(path, options = {}) {
  const headers = { "Content-Type": "application/json" };
  if (localStorage.token) headers.Authorization = `Bearer ${localStorage.token}`;
  const response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(PATIENCE_MS), ...options }).catch(() => {
    throw new Error("The server does not answer. Check that Tidings is still running, then try again.");
  });
  if (response.ok) return response;
  const { status } = response;
  const body = await response.json().catch(() => ({}));
  throw Object.assign(new Error(body.error ?? `The server failed (${status}). See its terminal.`), { status });
}

export const getJson = async (path, query = {}, options) => (await request(`${path}?${new URLSearchParams(query)}`, options)).json();
export const postJson = async (path, body, options) => (await request(path, { method: "POST", body: JSON.stringify(body), ...options })).json();

/** A post whose progress shows in the header. */
export async function saveJson(path, body, options) {
  showStatus("Saving…", "saving");
  try {
    const answer = await postJson(path, body, options);
    showStatus("Saved", "saved");
    return answer;
  } catch (error) {
    showStatus("Not saved", "failed");
    throw Object.assign(new Error(`Not saved. ${error.message}`), { status: error.status });
  }
}

/** For the server: a chosen file's name, and its bytes as Base64. */
export function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`Cannot read ${file.name}. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

/** `content` is a string or a Blob. */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function showStatus(text, kind = "") {
  Object.assign($("#status"), { textContent: text, className: kind });
}

export function showProblem(message) {
  Object.assign($("#problem"), { textContent: message, hidden: !message });
}
