// The frame of every task: one post, its answers, and progress. A panel puts memory or sub-events beside it.

import { act, button, catchUp, undoButton, undoKey } from "./actions.js";
import { coveragePanel } from "./coverage.js";
import { ask, counted, field, fill, h, kbd, link, number } from "./dom.js";
import { nextPlace } from "./home.js";
import { memoryPanel } from "./memory.js";
import { badge, byline, flagMarks, marked, selectedSpan, undone } from "./posts.js";
import { get, send } from "./session.js";
import { tabs } from "./tabs.js";

const NOTHING = {
  redundancy: "This event has no candidates.",
  filter: "No removed post needs a look.",
  coverage: "Coverage needs sub-events, and posts in the gold.",
};

export async function judgePage(place, query) {
  const [count, strip, card, answers, tools, recent] = [
    h("span.count"), h("div.strip", { ariaHidden: true }), h("article.card.post", { ariaLive: "polite" }),
    h("div.answers"), h("div.row.tools"), h("div.recent"),
  ];
  const listAddress = (only) => link([place.task, place.event, "list"], only && { only });
  let onward = null;

  const desk = {
    place,
    view: null,
    async load(post, more = {}) {
      await show(await get("item", { ...place, post, ...more }));
    },
    async save(changes, { stay = false } = {}) {
      const post = desk.view.post.id;
      await show(await send("judge", { ...place, stay, answers: changes.map((change) => ({ post, ...change })) }));
    },
    /** Highlight the post against one of the things beside it. */
    compare(other) {
      const { post } = desk.view;
      card.querySelector(".text").replaceWith(marked(post.text, [...(other?.against ?? []), ...flagMarks(post.flag)]));
    },
  };
  const panel = (place.task === "coverage" ? coveragePanel : memoryPanel)(desk);
  const frame = h(`div.desk.task.${place.task}`, {}, h("section.current", {}, card, answers, tools, recent), panel.element);
  const go = (post) => post && desk.load(post);
  const onPost = (action) => (key) => desk.view.post && action(key);

  async function undo() {
    if (desk.view.undo) await show(await send("undo", { ...place, step: desk.view.undo }));
  }

  /** Flag or unflag. Selected words always flag, and the note stays either way. */
  async function flag(withNote) {
    const { post } = desk.view;
    const span = selectedSpan(card.querySelector(".text"));
    const save = async (flagged, note) =>
      show(await send("flag", { ...place, ...post.flag, ...span, post: post.id, flagged, note, seen: desk.view.post.flag_seen }));
    if (!withNote) return save(Boolean(span || !post.flag), post.note);
    const input = h("input", { value: post.note, maxLength: 1000, dir: "auto" });
    await ask("Flag for a second look", field("Note", input), "Flag", { save: () => save(true, input.value).catch(catchUp) });
  }

  const controls = {
    undo: undoButton(undo),
    flag: button("plain", () => flag(), { onmousedown: (event) => event.preventDefault() }),
    note: button("plain", () => flag(true), {}, kbd("C"), "Note"),
    previous: button("plain", () => go(desk.view.previous), { repeatable: true, ariaLabel: "Previous post" }, "←"),
    next: button("plain", () => go(desk.view.next), { repeatable: true, ariaLabel: "Next post" }, "→"),
  };
  fill(tools, controls.undo, controls.flag, controls.note, h("a.button.plain", { href: listAddress() }, kbd("L"), "List"),
    h("span.spacer"), controls.previous, controls.next);

  function showControls({ post, undo, previous, next }) {
    for (const [name, target] of Object.entries({ undo, flag: post, note: post, previous, next })) controls[name].ariaDisabled = !target;
    fill(controls.flag, kbd("F"), post?.flag ? "Unflag" : "Flag");
  }

  function showStrip(view) {
    if (strip.children.length !== view.strip.length) fill(strip, view.strip.map(() => h("i")));
    view.strip.forEach(([id, value, flagged], at) => {
      const [tick, names] = [strip.children[at], [value, flagged && "flagged", id === view.post?.id && "here"].filter(Boolean).join(" ")];
      if (tick.className !== names) tick.className = names;
      tick.onclick = (event) => act(() => go(id), event);
    });
  }

  function showPost({ post, position }) {
    const flagged = post.flag && h("span.badge.flagged", { dir: "auto" }, `⚑ ${post.flag.note || "Flagged"}`);
    const skipped = post.skipped > 0 && !post.value && place.task !== "coverage";
    fill(card,
      h("div.meta", {}, h("strong", {}, `#${number(position)}`), byline(post), post.value && badge(post.value), flagged),
      post.is_orphan && h("p.notice", {}, "Judge this again: you dropped the post that it repeats."),
      marked(post.text),
      skipped && h("p.notice", {}, `${counted(post.skipped, "earlier post")} not judged yet. `, button("plain", () => desk.load(""), {}, kbd("G"), "Go to the first")));
  }

  function showEnd({ total, flagged, copies }) {
    const addSubevents = !total && place.task === "coverage";
    fill(card,
      h("h2", {}, total ? `✓ ${counted(total, "post")} judged` : NOTHING[place.task]),
      copies > 0 && h("p", {}, `Exact copies of an earlier post need no answer, and stay removed: ${number(copies)}.`),
      flagged > 0 && h("p", {}, h("a", { href: listAddress("flagged") }, `${counted(flagged, "flagged post")} to look at again`)),
      addSubevents && h("p", {}, h("a", { href: link(["subevents", place.event]) }, "Add sub-events")));
    if (onward.page === "subevents") card.append(h("p", {}, "Coverage is optional: you can ", h("a", { href: link(["gold", place.event]) }, "see the gold now"), "."));
    fill(answers, h("a.button.primary", { href: onward.href }, kbd("Enter"), onward.label));
  }

  /** On a short screen the frame takes all of the height, and the header scrolls away. */
  function reveal() {
    card.scrollTop = 0;
    frame.scrollIntoView({ block: "nearest" });
    if (desk.view.post) panel.reveal?.();
  }

  async function show(view) {
    const moved = view.post?.id !== desk.view?.post?.id;
    if (!view.post) {
      const next = await get("home").then(({ events }) => nextPlace(events, place), () => null);
      onward = next ? { ...next, label: `Next: ${next.label}` } : { href: "#/", label: "Home" };
    }
    desk.view = view;
    card.dataset.post = view.post?.id ?? "";
    count.textContent = `${number(view.done)} of ${number(view.total)} judged`;
    showStrip(view);
    panel.element.hidden = !view.post;
    if (view.post) {
      showPost(view);
      panel.show(answers);
    } else showEnd(view);
    if (view.undone) card.append(h("p.note.undone", {}, undone(view.undone)));
    showControls(view);
    fill(recent, view.recent.length > 0 && h("h2", {}, "Just judged"),
      view.recent.map(({ id, text, value }) => button("plain", () => go(id), {}, badge(value), marked(text))));
    if (moved) reveal();
  }

  await desk.load(query.post ?? "");
  if (query.post) history.replaceState(null, "", link([place.task, place.event])); // so that a reload resumes
  const panelKeys = panel.keys.map(([keys, says, action, options]) => [keys, says, onPost(action), options]);
  const enter = () => (desk.view.post ? panel.confirm?.() : (location.hash = onward.href));
  return {
    title: desk.view.title,
    content: [tabs(place, count), strip, frame],
    shown: reveal,
    refresh: () => desk.load(desk.view.post?.id ?? ""),
    keys: [
      ...panelKeys,
      [["Enter"], `${panel.confirm ? "The rest are “not at all”; next post. " : ""}At the end, the next step`, enter],
      undoKey(undo, "Undo an answer or a flag, as often as you like"),
      [["ArrowLeft", "ArrowRight"], "Previous or next post, without judging", (key) => go(desk.view[key === "ArrowLeft" ? "previous" : "next"])],
      [["G"], "Go to the first unjudged post", () => desk.load("")],
      [["F"], "Flag for a second look, with any words that you selected", onPost(() => flag())],
      [["C"], "Flag with a note", onPost(() => flag(true))],
      [["L"], "List and search the posts; judge many at once", () => (location.hash = listAddress())],
    ],
  };
}
