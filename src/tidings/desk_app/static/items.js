// The things that can be selected: figures, lines, calls, posts. Each lists its actions, for the keys and the bar.

import { counted, h } from "./dom.js";
import { badge, capitalized, credit, outward, ownName, quoted, standing, state, when } from "./state.js";

const STANCES = { for: "For", against: "Against", earlier: "Earlier", denies: "Denies", closes: "Closes it", aside: "A part, or another event" };
const STATUSES = { "single-source": "single source", disputed: "disputed", old: "may be old" };

/** An action is [key, label, decision]. `subject` is what the pane shows for the item. */
function item(name, key, { actions, subject, copies }, ...children) {
  const element = h(`li.item.${name}`, { tabIndex: -1, actions: actions.filter(Boolean), subject, copies }, ...children);
  element.dataset.key = key;
  return element;
}

/** An action that makes a decision, or takes it back if it stands. */
const toggle = (key, [on, off], number, decision) => (number ? [key, off, { kind: "withdraw", value: number }] : [key, on, decision]);

/** Each analyst verifies, and unverifies, for themselves. */
const verifying = (verified, decision) => toggle("V", ["Verify", "Unverify"], verified.findLast(({ author }) => author === ownName())?.number, decision);

function accountActions({ author }) {
  const last = author && standing(["trust", "mute"], ({ subject }) => subject === author);
  const action = (key, labels, kind) => author && toggle(key, labels, last?.kind === kind && last.number, { kind, subject: author });
  return [action("T", ["Trust", "Stop trusting"], "trust"), action("M", ["Mute", "Unmute"], "mute")];
}

const behind = (statement, heading, more) => ({ path: "line", query: { statement }, heading, ...more });
const statementsOf = (lines, section) => lines.filter((line) => line.section === section).map((line) => line.statement);

/** The decision that moves a line one place. At the edge of its section, it joins the next. */
function move(lines, at, step) {
  const [line, other] = [lines[at], lines[at + step]];
  const order = statementsOf(lines, other.section).filter((each) => each !== line.statement);
  const isPast = (other.section === line.section) === step > 0;
  order.splice(order.indexOf(other.statement) + isPast, 0, line.statement);
  return { kind: "move", subject: other.section, lines: order };
}

export function lineItem(list, lines, at) {
  const line = lines[at];
  const { statement } = line;
  const actions = [
    verifying(line.verified, { kind: "verify", statement }),
    toggle("P", ["Pin", "Unpin"], line.pin, { kind: "pin", statement }),
    ["X", "Strike", { kind: "strike", statement }],
    at > 0 && ["[", "Up", move(lines, at, -1)],
    at + 1 < lines.length && ["]", "Down", move(lines, at, 1)],
    ...accountActions(line),
  ];
  const marks = [
    line.is_overtaken && badge("against", "overtaken"),
    line.verified_by && badge("for", `✓ ${line.verified_by}`),
    line.pin && badge("pin", "pinned"),
    line.mark && line.mark !== "overtaken" && badge("flagged", line.mark),
    list === "brief" && line.is_told && badge("", "told"),
    list === "new" && line.is_held_over && badge("", "held over"),
  ];
  const [old] = line.replaces;
  return item(
    line.is_overtaken ? "line.overtaken" : line.verified_by ? "line.verified" : "line",
    `${list}-${statement}`,
    { actions, subject: behind(statement, line.text, { line, order: statementsOf(lines, line.section) }) },
    h("span.number", {}, at + 1),
    quoted(line.text),
    credit(line, line.support || "single source", ...marks),
    old && h("p.replaces", { dir: "auto" }, "Replaces: ", h("s", {}, old.text)),
  );
}

export function noteItem(list, { number, subject, author, time }) {
  const actions = [["X", "Remove", { kind: "withdraw", value: number }]];
  return item("comment", `${list}-note-${number}`, { actions }, h("p.byline", {}, h("bdi.author", {}, `${author}’s own words`), when(time)), quoted(subject));
}

export function figureItem(figure) {
  const { measure, scope, size, statement, choice } = figure;
  const on = (kind) => ({ kind, subject: measure, value: size, statement });
  const actions = [
    !scope && verifying(figure.verified, on("verify")),
    ["X", `Reject ${figure.amount}`, on("reject")],
    choice && ["Q", "Follow the reports again", { kind: "withdraw", value: choice }],
  ];
  const values = figure.history.slice(-3).map(([, value]) => value.toLocaleString("en"));
  const history = figure.conflicts.length ? `also ${figure.conflicts.join(" or ")}` : values.length > 1 ? values.join(" → ") : "";
  const status = figure.verified_by ? badge("for", `✓ ${figure.verified_by}`)
    : choice ? badge("pin", "chosen")
    : STATUSES[figure.status] ? badge(figure.status === "disputed" ? "against" : "flagged", STATUSES[figure.status])
    : badge("", counted(figure.sources, "source"));
  return item(
    "figure",
    `figure-${measure}-${scope}`,
    { actions, subject: { path: "figure", query: { measure, ...(scope && { scope }) }, heading: `${figure.name}: ${figure.amount}`, figure } },
    h("span.name", { dir: "auto" }, figure.name, figure.is_new && badge("pin", figure.was ? "changed" : "new")),
    h("span.amount", {}, figure.qualifier && h("small", {}, `${figure.qualifier} `), figure.amount),
    steps(figure.history),
    h("span.byline", {}, status, h("span", {}, history)),
  );
}

/** A figure's values over time. */
function steps(history) {
  const times = history.map(([time]) => Date.parse(time));
  if (history.length < 2 || times.some(Number.isNaN)) return null;
  const highest = Math.max(...history.map(([, value]) => value), 1);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const x = (at) => 2 + (60 * (Math.max(...times.slice(0, at + 1)) - first)) / (last - first || 1);
  const y = (value) => 26 - (24 * value) / highest;
  const line = `M2 ${y(history[0][1])}${history.map(([, value], at) => `H${x(at)}V${y(value)}`).join("")}H72`;
  const shape = (name, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
    element.append(...children);
    return element;
  };
  return shape("svg", { viewBox: "0 0 74 28", "aria-hidden": true }, shape("path", { d: `${line}V28H2Z`, class: "area" }), shape("path", { d: line }));
}

export function callItem(call) {
  const { statement } = call;
  const pin = standing(["pin"], (each) => each.statement === statement);
  const actions = [
    ["C", call.is_open ? "Close call" : "Reopen call", { kind: call.is_open ? "close" : "reopen", statement, subject: call.id }],
    toggle("P", ["Pin", "Unpin"], pin?.number, { kind: "pin", statement }),
    ...accountActions(call),
  ];
  return item(
    call.is_open ? "call" : "call.closed",
    `call-${statement}-${call.id}`,
    { actions, subject: behind(statement, call.text) },
    h("p.byline", {}, call.is_open ? badge("against", call.need ?? "help") : badge("for", `closed by ${call.closed_by}`), call.place && h("bdi.author", {}, call.place)),
    quoted(call.text),
    credit(call, call.sources > 1 && counted(call.sources, "post")),
  );
}

export function alertItem({ text, decision, later }) {
  const release = ["X", decision.kind === "pin" ? "Unpin the old line" : "Take the decision back", { kind: "withdraw", value: decision.number }];
  const isFigure = decision.subject && !["quote", "close"].includes(decision.kind);
  const subject = isFigure ? { path: "figure", query: { measure: decision.subject }, heading: text } : later && behind(decision.statement, decision.text);
  return item("alert", `alert-${decision.number}`, { actions: [release, later && ["C", "Clear the alert", { kind: "keep", value: decision.number }]], subject }, h("strong", {}, text),
    !isFigure && decision.text && h("p.replaces", { dir: "auto" }, h("s", {}, decision.text)), later && [quoted(later.text), credit(later)]);
}

export function valueItem(value, { measure, scope }) {
  const last = standing(["reject", "choose"], (each) => each.subject === measure && each.value === value.size);
  const on = (key, labels, kind) =>
    toggle(key, labels, last?.kind === kind && (kind === "reject" || value.is_current) && last.number, { kind, subject: measure, value: value.size, statement: value.statement });
  const isRejected = last?.kind === "reject";
  return item(
    isRejected ? "value.dropped" : value.is_current ? "value.current" : "value",
    `value-${value.size}`,
    { actions: [!scope && on("Q", [`Choose ${value.amount}`, "Follow the reports again"], "choose"), on("X", [`Reject ${value.amount}`, "Restore"], "reject")] },
    h("b.text", {}, value.amount),
    h("span.note", {}, isRejected ? "rejected" : counted(value.posts, "post")),
  );
}

/** The figure that the pane checks, as it now stands. */
export function checkedFigure() {
  const query = state.subject?.query;
  return state.screen.figures.find(({ measure, scope }) => measure === query?.measure && scope === (query.scope ?? null));
}

export function postItem(list, post) {
  const { statement } = post;
  const { line, order } = (list === "pane" && state.subject) || {};
  const figure = list === "pane" ? checkedFigure() : null;
  const last = standing(["pin", "strike"], (each) => each.statement === statement);
  const hasCopies = post.others?.length > 0;
  const lines = order?.map((each) => (each === line.statement ? statement : each));
  const actions = [
    line && post.stance === "for" && statement !== line.statement && ["Q", "Use this quote", { kind: "quote", statement, value: line.statement, subject: line.section, lines }],
    figure && !figure.scope && post.stance === "for" && post.size === figure.size && ["Q", "Quote this for the figure", { kind: "cite", statement, subject: figure.measure, value: figure.size }],
    toggle("P", ["Pin", "Unpin"], last?.kind === "pin" && last.number, { kind: "pin", statement }),
    toggle("X", ["Strike", "Restore"], last?.kind === "strike" && last.number, { kind: "strike", statement }),
    ...accountActions(post),
  ];
  const marks = [last && badge(last.kind, last.kind === "pin" ? "pinned" : "struck"), (statement === line?.statement || post.id === figure?.quoted.id) && badge("pin", "quoted")];
  return item(
    ["post", post.stance, last?.kind === "strike" && "dropped"].filter(Boolean).join("."),
    `${list}-${post.number}`,
    { actions, subject: behind(statement, post.text), copies: hasCopies && { path: "copies", query: { statement }, heading: post.text } },
    post.stance && h("p.stance", {}, capitalized([STANCES[post.stance], post.amount].filter(Boolean).join(" · "))),
    quoted(post.text),
    credit(post, post.title, post.reposted_by ? `reposted by ${post.reposted_by}` : post.repost_of && "repost", ...marks, outward(post.map, "map")),
    hasCopies && copiesLine(post),
  );
}

/** Who else posted the same words. `L` lists every one of them. */
function copiesLine({ copies, others }) {
  const name = (copy) => copy.reposted_by ?? copy.author ?? "no name";
  const named = others.map((copy) => h("bdi", {}, outward(copy.url, name(copy)) || name(copy)));
  const rest = copies - 1 - others.length;
  return h("p.byline", {}, h("span", {}, "Copied by"), named, rest > 0 && h("span", {}, `and ${rest.toLocaleString("en")} more`));
}
