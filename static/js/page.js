// Small behaviours that the templates ask for with data- attributes.
import { capture, restore } from "./entries.js";
import { on, whenShown } from "./events.js";
import { keepFocus } from "./focus.js";
import { showErrorIn } from "./in-place.js";
import "./progress.js";
import "./register.js";
import "./upload.js";

// Dialogs and menus

on("click", "[data-opens]", (button) => {
  const dialog = document.getElementById(button.dataset.opens);
  if (button.dataset.action) dialog.querySelector("form").action = button.dataset.action;
  button.closest(".menu")?.querySelector("summary").focus(); // where the focus returns, since the menu closes
  dialog.showModal();
  document.activeElement.select?.();
});
on("click", "[data-dismisses]", (button) => {
  button.closest("dialog")?.close();
  button.closest(".toast")?.remove();
});
on("click", "[data-ticks]", (button) => {
  const box = document.getElementById(button.dataset.ticks);
  button.closest("dialog").close();
  button.form.reset();
  for (const other of button.parentElement.children) other.hidden = false;
  box.checked = true;
  box.focus();
});
on("click", "[data-fills]", (button) => {
  const field = button.form.elements[button.dataset.fills];
  field.value = button.textContent;
  field.focus();
});
on("click", "[data-copies]", (button) => {
  document.getElementById(button.dataset.copies).select();
  // The newer clipboard interface is missing on a page that another computer opens without HTTPS.
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
});
on("click", "*", (target) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.firstElementChild.contains(target)) menu.open = false;
  }
});
on("keydown", ".menu[open]", (menu, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.firstElementChild.focus();
});

// Forms

// data-for-NAME="value" shows a field only while the form's NAME has that value; data-not-for-NAME hides it then.
const showRelevantFields = () => {
  for (const select of document.querySelectorAll("select[name]")) {
    for (const [attribute, shownIfEqual] of [[`data-for-${select.name}`, true], [`data-not-for-${select.name}`, false]]) {
      for (const field of select.form.querySelectorAll(`[${attribute}]`)) {
        field.hidden = (select.value === field.getAttribute(attribute)) !== shownIfEqual;
        field.querySelector("input, select").disabled = field.hidden;
      }
    }
  }
};
const countSelected = () => {
  const count = document.querySelectorAll("[name=documents]:checked").length;
  for (const place of document.querySelectorAll("[data-selected]")) place.textContent = count;
};
on("change", "select", showRelevantFields);
on("change", "[data-sets]", (choice) => (choice.form.elements[choice.dataset.sets].value = choice.value));
on("change", "[data-selects-all]", (all) => {
  for (const box of document.querySelectorAll(all.dataset.selectsAll)) box.checked = all.checked;
});
on("change", "[type=checkbox]", countSelected);
// data-outdates names the part of the page that waits until the field's new value has been sent.
on("input", "[data-outdates]", (field) => {
  document.getElementById(field.dataset.outdates).inert = field.value !== field.defaultValue;
});

// Enter in a list of ticks would press the form's first button, and move the documents to a group nobody chose.
on("keydown", "main [type=checkbox]:not(dialog *)", (box, event) => event.key === "Enter" && event.preventDefault());

// A double click must do one thing. Its second half may land in a dialog, or on the page that the first has loaded.
on("click", "button", (button, event) => event.detail > 1 && event.preventDefault());
on("submit", "form[method=post], form[data-exports]", (form, event) => {
  if (form.hasAttribute("aria-busy")) event.preventDefault();
  if (event.defaultPrevented) return;
  if (form.method === "post") form.setAttribute("aria-busy", "true");
  sessionStorage.setItem("place", JSON.stringify([location.pathname, scrollY, capture()]));
  keepFocus();
});
const settle = () => {
  for (const form of document.forms) form.removeAttribute("aria-busy");
  showRelevantFields();
  countSelected();
};
whenShown(settle);
addEventListener("pageshow", settle); // by now the browser has put back what it remembers of the fields
addEventListener("restored", settle);

// data-narrows hides the buttons that lack what is typed, accents aside. Enter presses the one with
// that very name, or else the first that is left.
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");
const narrowed = (field) => [...field.form.querySelectorAll(field.dataset.narrows)];
on("input", "[data-narrows]", (field) => {
  for (const button of narrowed(field)) button.hidden = !plain(button.textContent).includes(plain(field.value.trim()));
});
on("keydown", "[data-narrows]", (field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const typed = field.value.trim();
  const left = narrowed(field).filter((button) => typed && !button.hidden);
  const spelt = (text) => text.toLowerCase().normalize();
  const last = (text) => plain(text.split("›").pop().trim()); // a subgroup's own name
  const named = (key) => left.find((button) => key(button.textContent.trim()) === key(typed));
  (named(spelt) ?? named(plain) ?? named(last) ?? left[0])?.click();
});

// data-key presses a button from anywhere on the page, except while the reader types.
on("keydown", "body", (body, event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea") || document.querySelector("dialog[open]");
  if (isTyping || event.ctrlKey || event.altKey || event.metaKey || event.repeat) return;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  const button = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// Where a page opens: after a change, where the reader was; after a mistake, with what they had entered too;
// from a search, at the first hit.

const [page, top, entries] = JSON.parse(sessionStorage.getItem("place")) ?? [];
sessionStorage.removeItem("place");
const hit = document.querySelector("[data-searched] mark");
if (page === location.pathname && document.querySelector(".toast")) {
  if (document.querySelector(".toast.error")) showErrorIn(restore(entries));
  scrollTo(0, top);
} else if (hit?.getBoundingClientRect().bottom > innerHeight) hit.scrollIntoView({ block: "center" });

// The map. The browser's own tooltip takes a second to appear, so each dot's title moves into ours.

on("pointerover", ".map-dots circle", (dot, event) => {
  const tooltip = document.querySelector(".tooltip");
  dot.dataset.title ??= dot.textContent;
  dot.replaceChildren();
  tooltip.textContent = dot.dataset.title;
  tooltip.hidden = false;
  tooltip.style.left = "0"; // so that it takes its full width before it is measured
  tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20)}px`;
  tooltip.style.top = `${event.clientY - tooltip.offsetHeight - 10}px`;
});
on("pointerout", ".map-dots circle", () => (document.querySelector(".tooltip").hidden = true));
