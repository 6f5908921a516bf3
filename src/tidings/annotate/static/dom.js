// Building the page. Strings only ever become text nodes: nothing here parses HTML.

export const $ = (selector) => document.querySelector(selector);

/** An element from "tag.class.class", its properties, and children. False and null children are left out. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(Object.assign(element, properties), ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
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

/** A modal form. Gives true if it was submitted, false if it was dismissed. */
export function ask(title, content, submit, { optional = true } = {}) {
  const cancel = optional && h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("div.row", {}, h("button.primary", { value: "yes" }, submit), cancel);
  const form = h("form", { method: "dialog" }, h("h2", {}, title), content, buttons);
  const dialog = h("dialog", { ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
