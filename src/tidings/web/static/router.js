// Which page an address shows. Addresses look like #/a/b?query.

import { button, enqueue, setPage, showKeys } from "./actions.js";
import { showProblem, showStatus, takeToken } from "./api.js";
import { $, fill, h } from "./dom.js";

/**
 * `open(parts, query)` gives a page: its `title` and `content`, and optionally `keys`, `refresh` and `shown`.
 * Returns a function that opens the current address again.
 */
export function startRouter(open) {
  async function route() {
    takeToken();
    showProblem("");
    showStatus("");
    setPage({});
    try {
      const [path, search] = location.hash.slice(2).split("?");
      const page = await open(path.split("/").map(decodeURIComponent), Object.fromEntries(new URLSearchParams(search)));
      $("#title").textContent = page.title;
      document.title = `${page.title} · Tidings`;
      fill($("main"), page.content).focus({ preventScroll: true });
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
  $("#help").onclick = ({ detail, currentTarget }) => {
    if (detail) currentTarget.blur();
    showKeys();
  };
  follow();
  return route;
}
