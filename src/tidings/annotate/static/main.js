// Which page an address shows.

import { button, enqueue, setPage, showKeys } from "./actions.js";
import { $, fill, h } from "./dom.js";
import { filesPage } from "./files.js";
import { homePage } from "./home.js";
import { judgePage } from "./judge.js";
import { listPage } from "./list.js";
import { TASKS } from "./posts.js";
import { reviewPage } from "./review.js";
import { session, showProblem, showStatus, signIn, takeToken } from "./session.js";
import { subeventsPage } from "./subevents.js";

const PAGES = { review: reviewPage, files: filesPage, subevents: subeventsPage };

async function route() {
  takeToken();
  showProblem("");
  showStatus("");
  setPage({});
  try {
    const [path, search] = location.hash.slice(2).split("?");
    const [name, event = "", view] = path.split("/").map(decodeURIComponent);
    await signIn();
    const judging = view === "list" ? listPage : judgePage;
    const open = Object.hasOwn(TASKS, name) ? judging : Object.hasOwn(PAGES, name) ? PAGES[name] : homePage;
    const page = await open({ task: name, event }, Object.fromEntries(new URLSearchParams(search)));
    $("#title").textContent = page.title || session.collection;
    document.title = `${$("#title").textContent} · Tidings`;
    fill($("main"), page.content);
    scrollTo(0, 0);
    setPage(page);
    page.shown?.();
  } catch (error) {
    fill($("main"), h("p.row", {}, button("", route, {}, "Try again"), h("a", { href: "#/" }, "Home")));
    throw error;
  }
}

const follow = () => enqueue(route, { always: true });
addEventListener("hashchange", follow);
$("#help").onclick = (event) => {
  event.currentTarget.blur();
  showKeys();
};
$("#who").onclick = (event) => {
  event.currentTarget.blur();
  enqueue(() => signIn({ change: true }).then(route));
};
follow();
