// The app's pages, by the first part of their address.

import { enqueue } from "./actions.js";
import { $ } from "./dom.js";
import { filesPage } from "./files.js";
import { auditPage, goldPage } from "./gold.js";
import { homePage } from "./home.js";
import { judgePage } from "./judge.js";
import { listPage } from "./list.js";
import { TASKS } from "./posts.js";
import { reviewPage } from "./review.js";
import { startRouter } from "./router.js";
import { session, signIn } from "./session.js";
import { subeventsPage } from "./subevents.js";

const PAGES = { review: reviewPage, files: filesPage, subevents: subeventsPage, gold: goldPage, audit: auditPage };

const reopen = startRouter(async ([name, event = "", view], query) => {
  await signIn();
  const judging = view === "list" ? listPage : judgePage;
  const open = Object.hasOwn(TASKS, name) ? judging : Object.hasOwn(PAGES, name) ? PAGES[name] : homePage;
  const page = await open({ task: name, event }, query);
  return { ...page, title: page.title || session.collection };
});
$("#who").onclick = () => enqueue(() => signIn({ change: true }).then(reopen));
