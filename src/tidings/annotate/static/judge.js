// The frame of every task: one post, its answers, and progress. A panel puts memory or sub-events beside it.

import { act, button, undoButton } from "./actions.js";
import { coveragePanel } from "./coverage.js";
import { ask, counted, field, fill, h, kbd, link, number } from "./dom.js";
import { nextPlace } from "./home.js";
import { memoryPanel } from "./memory.js";
import { badge, byline, flagMarks, marked, selectedSpan } from "./posts.js";
import { get, send } from "./session.js";
import { tabs } from "./tabs.js";

const NOTHING = {
  redundancy: "This event has no candidates.",
  filter: "The automatic filter removed nothing here.",
  coverage: "Coverage needs sub-events, and posts in the gold.",
};

export async function judgePage(place, query) {
  const [count, strip, card, answers, tools, recent] = [
    h("span.count"), h("div.strip", { ariaHidden: true }), h("article.card.post", { ariaLive: "polite" }),
    h("div.answers"), h("div.row.tools"), h("div.recent"),
  ];
  const listAddress = (only) => link([place.task, place.event, "list"], only && { only });
  let onward = null;
  const unsavedNotes = new Map(); // by post, so that a failed save loses no typing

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
  const go = (post) => post && desk.load(post);
  const onPost = (action) => (key) => desk.view.post && action(key);

  async function undo() {
    if (desk.view.undo) await show(await send("undo", { ...place, step: desk.view.undo }));
  }

  async function flag({ note } = {}) {
    const { post } = desk.view;
    const span = selectedSpan(card.querySelector(".text"));
    const input = h("input", { value: unsavedNotes.get(post.id) ?? post.flag?.note ?? "", maxLength: 1000, dir: "auto" });
    if (note && !(await ask("Flag for a second look", field("Note", input), "Flag"))) return;
    if (note) unsavedNotes.set(post.id, input.value);
    const flagged = Boolean(note || span || !post.flag);
    await show(await send("flag", { ...place, ...post.flag, ...span, post: post.id, flagged, note: input.value, seen: post.flag_seen }));
    unsavedNotes.delete(post.id);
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
    fill(card, h("div.meta", {}, h("strong", {}, `#${number(position)}`), byline(post), post.value && badge(post.value), flagged), marked(post.text));
  }

  function showEnd({ total, flagged }) {
    const addSubevents = !total && place.task === "coverage";
    fill(card,
      h("h2", {}, total ? `✓ ${counted(total, "post")} judged` : NOTHING[place.task]),
      flagged > 0 && h("p", {}, h("a", { href: listAddress("flagged") }, `${counted(flagged, "flagged post")} to look at again`)),
      addSubevents && h("p", {}, h("a", { href: link(["subevents", place.event]) }, "Add sub-events")));
    fill(answers, h("a.button.primary", { href: onward.href }, kbd("Enter"), onward.label));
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
      panel.show(answers, moved);
    } else showEnd(view);
    fill(tools,
      undoButton(undo, view.undo),
      button("plain", flag, { disabled: !view.post, onmousedown: (event) => event.preventDefault() }, kbd("F"), view.post?.flag ? "Unflag" : "Flag"),
      button("plain", () => flag({ note: true }), { disabled: !view.post }, kbd("C"), "Note"),
      h("a.button.plain", { href: listAddress() }, kbd("L"), "List"),
      h("span.spacer"),
      button("plain", () => go(view.previous), { disabled: !view.previous, ariaLabel: "Previous post" }, "←"),
      button("plain", () => go(view.next), { disabled: !view.next, ariaLabel: "Next post" }, "→"));
    fill(recent, view.recent.length > 0 && h("h2", {}, "Just judged"),
      view.recent.map(({ id, text, value }) => button("plain", () => go(id), {}, badge(value), marked(text))));
    if (moved) scrollTo(0, 0);
  }

  await desk.load(query.post ?? "");
  if (query.post) history.replaceState(null, "", link([place.task, place.event])); // so that a reload resumes
  const panelKeys = panel.keys.map(([keys, says, action, options]) => [keys, says, onPost(action), options]);
  const enter = () => (desk.view.post ? panel.confirm?.() : (location.hash = onward.href));
  return {
    title: desk.view.title,
    content: [tabs(place, count), strip, h(`div.desk.${place.task}`, {}, h("section.current", {}, card, answers, tools, recent), panel.element)],
    shown: () => panel.reveal?.(),
    refresh: () => desk.load(desk.view.post?.id ?? ""),
    keys: [
      ...panelKeys,
      [["Enter"], `${panel.confirm ? "The rest are “not at all”; next post. " : ""}At the end, the next event`, enter],
      [["U", "Backspace"], "Undo, as often as you like", undo],
      [["ArrowLeft", "ArrowRight"], "Previous or next post, without judging", (key) => go(desk.view[key === "ArrowLeft" ? "previous" : "next"])],
      [["G"], "Back to where you stopped", () => desk.load("")],
      [["F"], "Flag for a second look, with any words that you selected", onPost(() => flag())],
      [["C"], "Flag with a note", onPost(() => flag({ note: true }))],
      [["L"], "List and search the posts; judge many at once", () => (location.hash = listAddress())],
    ],
  };
}
