// Building the page. Strings only ever become text nodes: nothing here parses HTML.

export const $ = (selector) => document.querySelector(selector);

/** An element from "tag.class.class", its properties, and children. False and null children are left out. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(Object.assign(element, properties), ...children);
}

/** Replace an element's children. If one had the focus, the new one of the same name takes it. */
export function fill(element, ...children) {
  const refocus = rememberFocus(element);
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  refocus();
  return element;
}

function rememberFocus(within) {
  const old = document.activeElement;
  if (old === within || !within.contains(old)) return () => {};
  const name = (control) => control.name || control.ariaLabel || control.textContent;
  return () => {
    const same = old.isConnected ? old : [...within.querySelectorAll(old.localName)].find((other) => name(other) === name(old));
    (same ?? Object.assign(within, { tabIndex: -1 })).focus({ preventScroll: true });
  };
}

/** Whether enough of a row is on the screen, and within its scrolling list, to be read. */
export function isInSight(row) {
  const [own, list] = [row, row.parentElement].map((element) => element.getBoundingClientRect());
  const shown = Math.min(own.bottom, list.bottom, innerHeight) - Math.max(own.top, list.top, 0);
  return shown >= 0.75 * Math.min(own.height, list.height);
}

export const kbd = (key) => h("kbd", { ariaHidden: true }, key);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const link = (path, query) =>
  `#/${path.map(encodeURIComponent).join("/")}${query ? `?${new URLSearchParams(query)}` : ""}`;

export const field = (label, input) => h("label.field", {}, h("span", {}, label), input);

export function table(columns, rows) {
  const head = h("tr", {}, columns.map((column) => h("th", { scope: "col" }, column)));
  const body = rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))));
  return h("div.scrolls", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/**
 * A modal form. Gives true if it was submitted, false if it was dismissed.
 * With `save`, it closes only once that has succeeded, so that a failure loses no typing.
 */
export function ask(title, content, submit, { optional = true, save } = {}) {
  const confirm = h("button.primary", {}, submit);
  const cancel = optional && h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const problem = h("p.problem", { role: "alert" });
  let saving = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (saving) return;
    saving = true;
    try {
      await save?.();
      dialog.close("yes");
    } catch (error) {
      problem.textContent = error.message;
    }
    saving = false;
  }

  const form = h("form", { onsubmit }, h("h2", {}, title), content, problem, h("div.row", {}, confirm, cancel));
  const dialog = h("dialog", { ariaLabel: title }, form);
  const refocus = rememberFocus($("main"));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      refocus();
      resolve(dialog.returnValue === "yes");
    };
  });
}
