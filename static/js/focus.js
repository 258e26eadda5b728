// Keeps the focus in its place when a change brings a new copy of the page.
import { on } from "./events.js";

const CONTROL = ":is(a[href], button, summary, input, select, textarea):not([type=hidden], dialog *, .notices *)";
const NEIGHBOURS = 40; // on each side; enough to get past the controls of an item that the change removes

// The same on both copies: what a control is called or does, and which of its like it is.
const namedControls = () => {
  const seen = new Map();
  return [...document.querySelectorAll(CONTROL)].map((control) => {
    const attributes = ["data-opens", "data-action", "formaction", "href", "name"].map((name) => control.getAttribute(name));
    const name = control.id || [control.tagName, control.form?.getAttribute("action"), ...attributes].join(" ");
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name} ${seen.get(name)}`, control];
  });
};

let last = null; // the control that had the focus last, which for a dialog is the button that opened it
let wanted = null; // outlives a page on which that control is disabled, as it is during a job
on("focusin", CONTROL, (control) => ([last, wanted] = [control, null]));

// The names of the control that has the focus, and then of its neighbours, in case it goes.
export const focusPlace = () => {
  if (wanted || !last?.isConnected) return wanted ?? [];
  const controls = namedControls();
  // The bar of actions follows the whole list, but the reader's place is at what they have ticked.
  const here = (last.closest(".selection") && document.querySelector("[name=documents]:checked")) || last;
  const at = controls.findIndex(([, control]) => control === here);
  const before = controls.slice(Math.max(at - NEIGHBOURS, 0), at).reverse();
  return [...controls.slice(at, at + NEIGHBOURS), ...before].map(([name]) => name);
};

export const focusAgain = (place) => {
  const controls = new Map(namedControls());
  for (const name of place) {
    controls.get(name)?.focus({ preventScroll: true });
    if (document.activeElement === controls.get(name)) break; // one that is hidden or disabled does not take it
  }
  wanted = place;
};

export const keepFocus = () => sessionStorage.setItem("focus", JSON.stringify([location.pathname, focusPlace()]));

const [page, place] = JSON.parse(sessionStorage.getItem("focus")) ?? [];
sessionStorage.removeItem("focus");
if (page === location.pathname) focusAgain(place);
