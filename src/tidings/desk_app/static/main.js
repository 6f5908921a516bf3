// The desk: selecting, deciding, and keeping up with the server.

import { button, enqueue, undoKey } from "./actions.js";
import { getJson, saveJson, showProblem, showStatus } from "./api.js";
import { analyst, askNote, askShape, intake, onEnter, showLog, showSources, trouble } from "./dialogs.js";
import { $, counted, fill, h, kbd } from "./dom.js";
import { createLayout, itemOf, items, steadily } from "./layout.js";
import { controls, fetchListing, fromTheTop, searchForm, showMore } from "./pane.js";
import { startRouter } from "./router.js";
import { showSend } from "./send.js";
import { described, ownName, state } from "./state.js";

const POLL_MS = 1500;
const AWAY_MS = 120_000; // with no key, click or scroll for so long, nobody is taken to be reading
const RUN_MS = 700;
const REGIONS = ".alerts, .figures, .region";
const isNarrow = () => matchMedia("(max-width: 1000px)").matches;
const selected = () => itemOf(state.selected);

let lastSeen = Date.now();
let waiting = null; // a newer screen, which would move what is being read
let origin = ""; // the item from which the pane was entered
let turn = 0; // counts changes, so that a late answer is not shown over a later one

/** Mark the selected item, and offer its actions. */
function paintSelection({ focus = !$("dialog[open]") && !searchForm.contains(document.activeElement) } = {}) {
  for (const item of document.querySelectorAll(".item[aria-current]")) item.ariaCurrent = null;
  const item = selected();
  const offer = (key, label, action) => button("", action, {}, kbd(key), label);
  fill(layout.actions,
    item?.subject && offer("Enter", "Check", check),
    item?.actions.map(([key, label]) => offer(key, label, () => press(key))),
    item?.copies && offer("L", "Copies", listCopies),
    !item && h("span.note", {}, "Select a line, a figure or a call to check it. ", h("span.hint", {}, kbd("↓"), " starts.")));
  if (item) item.ariaCurrent = true;
  if (focus) item?.focus({ preventScroll: true });
}

function repaint() {
  const isSteady = steadily(layout.paint);
  paintSelection();
  return isSteady;
}

async function showInPane(subject, { scroll = true } = {}) {
  const own = ++turn;
  if (scroll) fromTheTop();
  const listing = await fetchListing(subject);
  if (own !== turn) return;
  Object.assign(state, { subject, listing });
  layout.paintPane();
  if (scroll) layout.pane.body.scrollTop = 0;
  // A line may have a long history, so the list opens near the first post that says the same.
  const first = scroll && subject && !subject.figure && $("#pane .for.item");
  if (first) layout.pane.body.scrollTop = first.getBoundingClientRect().top - layout.pane.body.getBoundingClientRect().top - 200;
  paintSelection();
}

async function select(item) {
  if (!item) return;
  state.selected = item.dataset.key;
  paintSelection({ focus: true });
  item.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (item.subject && !item.closest("#pane") && !isNarrow()) await showInPane(item.subject);
}

async function enterPane(subject) {
  if (!selected()?.closest("#pane")) origin = state.selected;
  document.body.classList.add("checking");
  await showInPane(subject);
  await select($("#pane .value.current") ?? $("#pane .for.item") ?? $("#pane .item"));
}

const check = () => selected()?.subject && enterPane(selected().subject);
const listCopies = () => selected()?.copies && enterPane(selected().copies);

/** Out of the pane, to where it was entered from; from there, back to the search. */
async function goBack() {
  const isWithin = selected()?.closest("#pane") || (isNarrow() && document.body.classList.contains("checking"));
  document.body.classList.remove("checking");
  if (isWithin && itemOf(origin) && (state.subject || isNarrow())) return select(itemOf(origin));
  if (isWithin) state.selected = "";
  await showInPane(null);
}

/** To the next item: within the pane if the selection is there, or if the pane covers the page. */
function step(by) {
  const isInPane = selected()?.closest("#pane") || (isNarrow() && document.body.classList.contains("checking"));
  const list = items().filter((item) => Boolean(item.closest("#pane")) === Boolean(isInPane));
  return select(list.includes(selected()) ? list[list.indexOf(selected()) + by] : list[0]);
}

/** To the next region; within the row of figures or values, to the next of those. */
function cross(by) {
  const item = selected();
  const beside = item?.matches(".figure, .value") && (by > 0 ? item.nextElementSibling : item.previousElementSibling);
  const regions = [...document.querySelectorAll(REGIONS)].filter((region) => items(region).length);
  const next = regions[regions.findIndex((region) => region.contains(item)) + by];
  if (!beside && next?.id === "pane") origin = state.selected;
  return select(beside || (next && items(next)[0]));
}

const currentListing = () => fetchListing().catch(() => ({ posts: [], total: 0 })); // what it checked may be gone

/** Show a screen at once, and then the pane's posts as they now are. */
async function show(screen, isDeciding) {
  const [own, had] = [++turn, selected()];
  [state.screen, waiting] = [screen, null];
  repaint();
  if (had && !selected() && !isDeciding) report("What you had selected is no longer there.");
  offerWaiting();
  const listing = await currentListing();
  if (own !== turn) return;
  state.listing = listing;
  repaint();
}

/** Show a screen only if nothing in sight would move, and no text is selected. Otherwise it waits. */
async function showGently(screen) {
  const own = turn;
  const listing = await currentListing();
  if (own !== turn) return;
  const old = { screen: state.screen, listing: state.listing };
  waiting = screen;
  if (getSelection().isCollapsed) {
    Object.assign(state, { screen, listing });
    if (repaint()) waiting = null;
    else {
      Object.assign(state, old);
      repaint();
    }
  }
  offerWaiting();
}

function offerWaiting() {
  layout.waiting.hidden = !waiting;
  if (!waiting) return;
  const open = ({ calls }) => calls.filter(({ is_open }) => is_open).length;
  const more = [["new post", ({ documents }) => documents], ["new call", open], ["alert", ({ alerts }) => alerts.length]]
    .map(([noun, count]) => [count(waiting) - count(state.screen), noun])
    .filter(([count]) => count > 0);
  fill(layout.waiting, kbd("R"), more.length ? `Show ${more.map((each) => counted(...each)).join(", ")}` : "Show changes");
  paintStatus();
}

const paintStatus = () => steadily(() => layout.paintStatus(waiting ?? undefined));

/** Take an answer of the server. Its `screen` is null if that has not changed, and has no version if it has no posts. */
async function take({ screen, inputs, zone }, { gently = false, isDeciding = false } = {}) {
  Object.assign(state, { inputs, zone });
  const hasPosts = Boolean(state.screen.version);
  if (screen && Boolean(screen.version) !== hasPosts) await reopen();
  else if (screen && hasPosts) {
    reportTakenBack(screen);
    await (gently ? showGently : show)(screen, isDeciding);
  } else if (hasPosts) paintStatus();
}

const refresh = async () => take(await getJson("screen"));

let reported = 0;

/** Say what was done. Decisions in quick succession are all shown, since they may be slips of the hand. */
function report(text) {
  const isRun = Date.now() - reported < RUN_MS;
  layout.done.textContent = layout.done.title = isRun ? `${text} · ${layout.done.textContent}` : text;
  reported = Date.now();
}

/** Say so when someone else takes back a decision of this analyst's. */
function reportTakenBack({ withdrawals }) {
  const known = new Set((waiting ?? state.screen).withdrawals.map(({ number }) => number));
  for (const { number, author, taken_back: old } of withdrawals) {
    if (!known.has(number) && old.author === ownName() && author !== old.author) report(`${author} took back your decision: ${described(old)}`);
  }
}

async function decide(decision) {
  const author = await analyst();
  if (!author) return;
  const region = selected()?.closest(REGIONS);
  const place = region && items(region).indexOf(selected());
  const known = new Set(items().map(({ dataset }) => dataset.key));
  // It may have to wait for a run of `update`, and is saved when that ends.
  const answer = await saveJson("decide", { author, ...decision }, { signal: null }).catch((error) => {
    if (decision.kind !== "undo" || error.status !== 400) throw error;
    showStatus("");
  });
  if (!answer) return report("You have no decision to undo.");
  report(`${decision.kind === "undo" ? "Undone: " : ""}${described(answer.done)}`);
  await take(answer, { isDeciding: true });
  for (const each of items($(".desk")).filter((each) => !known.has(each.dataset.key) && !each.closest("#pane"))) each.classList.add("arrived");
  if (decision.kind === "quote") {
    document.body.classList.remove("checking");
    await select(itemOf(origin.replace(/\d+$/, decision.statement)) ?? itemOf(`brief-${decision.statement}`));
  } else if (region && !selected()) await select(items(region)[place] ?? items(region).at(-1)); // what took its place
  else selected()?.scrollIntoView({ block: "nearest" });
  paintSelection();
}

function press(key) {
  const [, , decision] = selected()?.actions.find(([own]) => own === ({ "<": "[", ">": "]" }[key] ?? key)) ?? [];
  return decision && decide(decision);
}

/** Open a dialog without holding up the queue of actions, in which the page keeps itself fresh. */
const opening = (open) => () => void open().then(() => paintSelection(), (error) => showProblem(error.message));

async function send() {
  if (!(await showSend())) return;
  report("Handed over, which cannot be undone. What is new starts from here.");
  enqueue(refresh);
}

const commands = {
  N: opening(async () => (await analyst()) && askNote(decide)),
  E: opening(async () => (await analyst()) && askShape(decide)),
  D: opening(() => showLog(decide)),
  A: opening(() => showSources(take)),
  S: opening(send),
  U: () => decide({ kind: "undo" }),
  R: refresh,
  Escape: goBack,
  "/": () => {
    if (!selected()?.closest("#pane")) origin = state.selected;
    document.body.classList.add("checking");
    controls.text.select();
    controls.text.focus();
    if (state.subject) search();
  },
  more: () => (showMore(), showInPane(state.subject, { scroll: false })),
  repaint,
};
const layout = createLayout(commands);

const KEYS = [
  [["ArrowDown", "J"], "Next item", () => step(1), { repeatable: true }],
  [["ArrowUp", "K"], "Previous item", () => step(-1), { repeatable: true }],
  [["ArrowLeft", "ArrowRight"], "Previous or next list", (key) => cross(key === "ArrowLeft" ? -1 : 1), { repeatable: true }],
  [["Enter"], "Check: go to the posts behind it", check],
  [["L"], "List a post’s copies", listCopies],
  [["O"], "Open the source", () => selected()?.querySelector("a")?.click(), { instant: true }],
  [["Escape"], "Back", goBack],
  [["/"], "Search. Enter goes to what it finds", commands["/"], { instant: true }],
  [["V"], "Verify a line or a figure", press],
  [["P"], "Pin a post in the brief", press],
  [["X"], "Strike a line, or reject a value", press],
  [["Q"], "Use this quote, or this value", press],
  [["[", "]", "<", ">"], "Move a line up or down", press, { repeatable: true }],
  [["T", "M"], "Trust or mute the account", press],
  [["C"], "Close or reopen a call, or clear an alert", press],
  [["N"], "Add a note", commands.N],
  undoKey(commands.U, "Undo your last decision"),
  [["D"], "All decisions, with who and when", commands.D],
  [["E"], "Title and length", commands.E],
  [["A"], "Sources", commands.A],
  [["R"], "Show what has arrived", refresh],
  [["S"], "Send, hand over, or reopen a handover", commands.S],
];

const search = () => showInPane(null).catch((error) => showProblem(error.message));
for (const control of Object.values(controls)) control.oninput = search;
controls.text.onkeydown = onEnter(() => enqueue(() => showInPane(null).then(() => select($("#pane .item")))));
layout.element.onclick = ({ target }) => {
  const key = target.closest(".item")?.dataset.key;
  if (key && !target.closest("a") && getSelection().isCollapsed) enqueue(() => select(itemOf(key)));
};

const reopen = startRouter(async () => {
  const { screen, inputs, zone } = await getJson("screen");
  Object.assign(state, { screen, inputs, zone, subject: null });
  if (!screen.version) {
    const known = inputs.map((input) => h(input.problem ? "p.problem" : "p.note", {}, `${input.name}: ${input.problem ? trouble(input) : "waiting for posts."}`));
    return { title: "Desk", content: h("section.card.welcome", {}, h("h2", {}, "What are you following?"), intake(take), known) };
  }
  state.listing = await fetchListing();
  return { title: screen.title ?? "Desk", content: layout.element, keys: KEYS, refresh, shown: repaint };
});

async function poll() {
  const own = turn;
  const isAway = document.hidden || Date.now() - lastSeen > AWAY_MS;
  try {
    const answer = await getJson("screen", { version: ((!isAway && waiting) || state.screen).version });
    if (state.isLost) showProblem("");
    state.isLost = false;
    const isFree = own === turn && $("main").ariaBusy !== "true";
    if (isFree) await take(answer, { gently: !isAway && !state.screen.joining?.length });
  } catch (error) {
    state.isLost = true;
    if (state.screen.version) paintStatus();
    showProblem(error.message);
  }
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);

for (const type of ["keydown", "pointermove", "pointerdown", "wheel"]) addEventListener(type, () => (lastSeen = Date.now()), { passive: true });
// A letter that is no key means that a word is being typed. The rest of it must not be taken for decisions.
let typed = { text: "", time: 0 };
addEventListener("keydown", (event) => {
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && /^\p{L}$/u.test(event.key);
  if (!isPlain || $("dialog[open]") || event.target.matches("input, textarea, select") || !state.screen.version) return;
  typed = { text: (event.timeStamp - typed.time < RUN_MS ? typed.text : "") + event.key, time: event.timeStamp };
  if (event.defaultPrevented) return;
  event.preventDefault();
  commands["/"]();
  controls.text.value = typed.text;
  search();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  if ($(".intake")) $(".intake").addFiles(files);
  else showSources(take, files);
});
$("#who").textContent = ownName() || "Your name";
$("#who").onclick = () => analyst({ change: true });
