// The upload form of macros/upload.html: choosing files and folders, and showing how far they have been copied.
import { dropped } from "./dropping.js";
import { addTextBox } from "./entries.js";
import { number, on, whenShown } from "./events.js";
import { lockName, send, size } from "./sending.js";

const NAMES_SHOWN = 12;

let chosen = []; // of { path, file }
let listing = Promise.resolve(); // until the dropped folders have been walked
let sending = null; // the AbortController of the upload under way

const form = () => document.querySelector(".upload");
const find = (selector) => form().querySelector(selector);
const isTooLarge = () => chosen.length > form().dataset.mostFiles || size(chosen) > form().dataset.mostBytes;

const show = (problem = isTooLarge() ? form().dataset.tooLarge : "") => {
  find(".chosen").hidden = !chosen.length;
  find("[data-count]").textContent = number(chosen.length);
  find("[data-names]").textContent = chosen.slice(0, NAMES_SHOWN).map((item) => item.path).join(", ");
  find(".problem").textContent = problem;
  find(".problem").hidden = !problem;
  find("fieldset").hidden = Boolean(sending);
  find("[data-sending]").hidden = !sending;
};
whenShown(() => form() && show());

// Choosing

const choose = (items) => {
  const identity = ({ path, file }) => `${path}/${file?.size}/${file?.lastModified}`;
  const known = new Set(chosen.map(identity));
  chosen = chosen.concat(items.filter((item) => !known.has(identity(item))));
  show();
};

on("change", ".upload [type=file]", (input) => {
  choose([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  input.value = "";
});
on("click", "[data-clears]", () => {
  chosen = [];
  show();
});
on("click", "[data-adds-box]", () => addTextBox().focus());

// Files may be dropped anywhere on the page. A near miss would otherwise open the file in place of the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (!form() || sending) return void (event.dataTransfer.dropEffect = "none");
    find("[value=files]").checked = true;
    form().classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    const found = Promise.all([...event.dataTransfer.items].map(dropped));
    listing = listing.then(async () => choose((await found).flat()));
  });
}

// Sending

const showProgress = (share) => {
  find("[data-sending] button").disabled = share === null;
  if (share) find("progress").value = share;
  else find("progress").removeAttribute("value");
};

on("submit", ".upload", async (_, event) => {
  event.preventDefault();
  const fields = [...new FormData(form())].filter(([name]) => name !== "files");
  const { signal } = (sending = new AbortController());
  show("");
  showProgress(0);
  await listing;
  try {
    if (isTooLarge()) throw new Error(form().dataset.tooLarge);
    const address = await send(form().getAttribute("action"), fields, chosen, signal, showProgress);
    sending = null;
    location.assign(address);
  } catch (error) {
    sending = null;
    show(signal.aborted ? "" : error.message);
  }
});
on("click", "[data-sending] button", () => sending?.abort());
addEventListener("beforeunload", (event) => sending && event.preventDefault()); // the browser then asks

// An upload that another tab is still copying is not offered as unfinished.
whenShown(() => {
  for (const card of document.querySelectorAll("[data-receiving]")) {
    const name = lockName(card.dataset.collection, card.dataset.receiving);
    navigator.locks?.request(name, { ifAvailable: true, mode: "shared" }, (lock) => {
      if (lock) return;
      for (const part of card.children) part.hidden = !part.hidden;
      navigator.locks.request(name, { mode: "shared" }, () => location.reload());
    });
  }
});
