// The small forms: a name, a note, the brief's title and length, the sources, and the log of decisions.

import { encoded, postJson, showProblem } from "./api.js";
import { $, ask, counted, field, fill, h, number } from "./dom.js";
import { badge, described, ownName, state, when } from "./state.js";

export const onEnter = (action) => (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  action();
};

/** A dialog with the focus on Close, so that a stray Enter takes nothing back. */
function tell(title, content) {
  const closed = ask(title, content, "Close", { optional: false });
  $("dialog[open] .primary").focus({ preventScroll: true });
  return closed;
}

/** The analyst's name, asked for at their first decision. Empty if they decline. */
export async function analyst({ change = false } = {}) {
  let name = ownName();
  if (change || !name) {
    const input = h("input", { required: true, maxLength: 80, pattern: ".*\\S.*", dir: "auto", value: name });
    const note = h("p.note", {}, "Your decisions are kept under this name. It is on the notes and verified lines that you send.");
    if (await ask("Who is at the desk?", [field("Your name", input), note], "Continue")) name = input.value.trim();
    if (name) localStorage.analyst = sessionStorage.analyst = $("#who").textContent = name;
  }
  return name;
}

export function askNote(decide) {
  const onkeydown = onEnter(() => text.form.requestSubmit());
  const text = h("textarea", { required: true, maxLength: 4000, rows: 4, dir: "auto", onkeydown });
  const note = h("p.note", {}, "It is sent under your name, set apart from the quotes. Read it in the preview: a number or a name that you type may not be masked.");
  return ask("Add a note", [field("In your own words", text), note], "Add", { save: () => decide({ kind: "note", subject: text.value }) });
}

export function askShape(decide) {
  const { title, budget } = state.screen;
  const name = h("input", { maxLength: 200, dir: "auto", value: title ?? "" });
  const words = h("input", { type: "number", required: true, min: 1, max: 5000, value: budget });
  async function save() {
    if (name.value.trim() && name.value !== title) await decide({ kind: "title", subject: name.value.trim() });
    if (words.valueAsNumber !== budget) await decide({ kind: "words", value: words.valueAsNumber });
  }
  return ask("Title and length", [field("Title", name), field("Most words", words)], "Save", { save });
}

export function showLog(decide) {
  const list = h("ol.log", {});
  const problem = h("p.problem", { role: "alert" });
  const takeBack = (decision) => decide({ kind: "withdraw", value: decision.number }).then(paint, (error) => (problem.textContent = error.message));
  const row = (decision) =>
    h("li", {}, h("div", {}, h("p", { dir: "auto" }, described(decision)), h("p.byline", {}, h("bdi", {}, decision.author), when(decision.time, { zone: true }))),
      h("button", { type: "button", onclick: () => takeBack(decision) }, "Take back"));
  const all = () => [...state.screen.decisions, ...state.screen.withdrawals].sort((a, b) => b.number - a.number);
  const paint = () => fill(list, all().map(row), !all().length && h("li.note", {}, "None yet."));
  paint();
  return tell("Decisions", [list, problem]);
}

/** The place to drop files and paste addresses. `take` is given each answer of the server. */
export function intake(take) {
  const report = h("div.report", { role: "status" });
  async function add(name, path, body) {
    const row = report.appendChild(h("p.note", {}, `Reading ${name}…`));
    try {
      const answer = await postJson(path, await body, { signal: null });
      row.textContent = `${name}: ${counted(answer.added, "new post")}.`;
      await take(answer);
    } catch (error) {
      Object.assign(row, { className: "problem", textContent: error.status === 413 ? `${name} is too large to drop. Name it on the command line.` : error.message });
    }
  }
  /** The first posts open the desk in this place's stead, so what failed is then said there. */
  function keepProblems() {
    if (!report.isConnected) showProblem([...report.querySelectorAll(".problem")].map((row) => row.textContent).join(" "));
  }
  async function addFiles(files) {
    const count = files.length;
    for (const file of [...files]) await add(file.name, "files", file.size < 47e6 ? encoded(file) : Promise.reject({ status: 413 }));
    if (count) keepProblems();
  }
  async function follow() {
    const listed = addresses.value.split(/\s+(?=https?:)/i).map((each) => each.trim());
    for (const address of listed.filter(Boolean)) await add(address.split(/[?#]/)[0], "addresses", { address });
    if (!report.lastChild?.matches(".problem")) addresses.value = "";
    keepProblems();
  }
  const chooser = h("input", { type: "file", multiple: true, ariaLabel: "Choose files", onchange: () => addFiles(chooser.files).then(() => (chooser.value = "")) });
  const addresses = h("input", { placeholder: "https://…", inputMode: "url", onkeydown: onEnter(follow) });
  return h(
    "div.intake",
    { addFiles },
    h("div.drop", {}, h("strong", {}, "Drop files here"), h("p.note", {}, "Tables, platforms’ exports, feeds or articles"), chooser),
    h("div.row.start", {}, field("Or paste the addresses of feeds, pages, Mastodon tags or Bluesky searches", addresses), h("button", { type: "button", onclick: follow }, "Follow")),
    report,
  );
}

export const trouble = ({ problem, last_success }) => `${last_success ? `Last read ${when(last_success, { zone: true })}.` : "Not read since the desk started."} ${problem}`;

export function showSources(take, files = []) {
  const list = h("ol.log", {});
  const problem = h("p.problem", { role: "alert" });
  const remove = ({ name }) => postJson("remove", { name }, { signal: null }).then(taken, (error) => (problem.textContent = error.message));
  const row = (input) =>
    h("li", {}, h("div", {},
      h("p", {}, h("bdi.author", {}, input.name), " ", input.problem ? badge("against", "down") : input.is_live && badge("for", "live")),
      input.problem ? h("p.problem", {}, trouble(input)) : h("p.byline", {}, input.last_success ? `Last read ${when(input.last_success, { zone: true })} · ${counted(input.read, "document")}` : input.is_removable ? "Dropped before the desk last started" : "Nothing read yet"),
      Object.entries(input.reasons).map(([reason, count]) => h("p.notice", {}, `Left out: ${number(count)} ${reason}`)),
      input.notes.map((note) => h("p.note", {}, note))),
      (input.is_address || input.is_removable) && h("button", { type: "button", onclick: () => remove(input) }, input.is_address ? "Stop" : "Remove"));
  let painted;
  function paint() {
    const inputs = JSON.stringify(state.inputs);
    // Left alone while a button of it has the focus or is being pressed, unless a row has come or gone.
    const isInUse = list.matches(":focus-within, :active") && list.children.length === state.inputs.length;
    if (inputs === painted || isInUse) return;
    painted = inputs;
    fill(list, state.inputs.map(row));
  }
  const timer = setInterval(paint, 1000);
  const taken = (answer) => take(answer).then(paint);
  const place = intake(taken);
  paint();
  place.addFiles(files);
  return tell("Sources", [list, problem, place]).finally(() => clearInterval(timer));
}
