// Listeners stand on the document, so that they outlast a page that in-place.js replaces.

export const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

// Runs now, on coming back to the page, and whenever it is replaced in place.
export const whenShown = (prepare) => {
  addEventListener("pageshow", ({ persisted }) => persisted && prepare());
  addEventListener("replaced", prepare);
  prepare();
};

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

export const number = (value) => value.toLocaleString(document.documentElement.lang);
