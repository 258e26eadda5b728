// Forms and links marked data-in-place load the next page without leaving this one, so scroll and focus stay.
import { capture, restore } from "./entries.js";
import { on, whenShown } from "./events.js";
import { focusAgain, focusPlace } from "./focus.js";

let isLoading = false;

const replace = (page) => {
  document.documentElement.lang = page.documentElement.lang;
  document.title = page.title;
  document.body.dataset.offline = page.body.dataset.offline;
  // The notices' own element stays, or a screen reader would not announce what comes into it.
  for (const part of [".site", "main", ".notices"]) {
    document.querySelector(part).replaceChildren(...page.querySelector(part).childNodes);
  }
  dispatchEvent(new Event("replaced"));
};

// The focus stays on the same button, so a screen reader is told what the button is now about.
const announce = () => {
  const asked = document.getElementById("asked")?.textContent;
  if (asked) document.querySelector(".notices").append(Object.assign(document.createElement("p"), { className: "unseen", textContent: asked }));
};

const complain = (text) => {
  const toast = Object.assign(document.createElement("div"), { className: "toast error", role: "alert" });
  toast.append(Object.assign(document.createElement("span"), { textContent: text }));
  document.querySelector(".notices").replaceChildren(toast);
};

const load = async (url, options) => {
  if (isLoading) return; // a second key press would answer for a page that the reader has not seen
  isLoading = true;
  document.querySelector("main").ariaBusy = true;
  try {
    const response = await fetch(url, options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const [entries, top] = [capture(), scrollY];
    document.querySelector("dialog[open]")?.close();
    const place = focusPlace();
    if (response.redirected || !options) history.replaceState(null, "", response.url);
    for (const box of document.querySelectorAll("[data-stays-unticked]:not(:checked)")) page.getElementById(box.id)?.removeAttribute("checked");
    replace(page);
    scrollTo(0, top);
    focusAgain(place);
    announce();
    if (!options || document.querySelector(".toast.error")) showErrorIn(restore(entries));
  } catch {
    complain(document.body.dataset.offline);
  } finally {
    isLoading = false;
    document.querySelector("main").ariaBusy = null;
  }
};

// A toast would lie behind the dialog whose form it is about.
export const showErrorIn = (dialog) => {
  const toast = document.querySelector(".toast.error");
  if (!dialog || !toast) return;
  const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert" });
  problem.textContent = toast.querySelector("span").textContent;
  dialog.querySelector("h2").after(problem);
  dialog.addEventListener("close", () => problem.remove());
  toast.remove();
};

on("submit", "[data-in-place] form[method=post], form[data-in-place]", (form, event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  load(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), { method: "POST", body });
});
on("click", "a[data-in-place]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  load(link.href);
});

// The part marked data-loads comes after the page. Until then it shows what it held before, so that nothing jumps.
let loaded = [];
whenShown(async () => {
  const part = document.querySelector("[data-loads]");
  if (!part) return;
  part.replaceChildren(...loaded);
  part.inert = true;
  const response = await fetch(part.dataset.loads).catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  if (!part.isConnected) return;
  part.replaceChildren(...(loaded = [...page.body.childNodes]));
  part.inert = false;
});
