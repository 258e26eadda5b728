// The Register page. Each line is saved in the background as the reader leaves it, and only what they changed is sent.
import { number, on, whenShown } from "./events.js";

const lines = () => [...document.querySelectorAll(".register .line")];
const fieldsOf = (line) => [...line.querySelectorAll("input:not([type=hidden]), textarea")];
const property = (field) => (field.type === "checkbox" ? "checked" : "value");
const saved = (field) => (field.type === "checkbox" ? "defaultChecked" : "defaultValue");
const isEdited = (field) => field[property(field)] !== field[saved(field)];
const isSuggested = (field) => field.parentElement.matches(".suggested");
const hasGap = (field) => isSuggested(field) && field.value.includes("…"); // for figures that were not read
const needsTyping = (field) => hasGap(field) || field.parentElement.matches(".lacking");

// What is typed and not yet saved outlasts a reload.

const draftKey = (field) => `${location.pathname} ${field.form.id} ${field.name}`;
const keepDraft = (field) => {
  if (isEdited(field)) sessionStorage.setItem(draftKey(field), JSON.stringify(field[property(field)]));
  else sessionStorage.removeItem(draftKey(field));
  field.parentElement.classList.toggle("edited", isEdited(field));
};
const restoreDraft = (field) => {
  field[property(field)] = JSON.parse(sessionStorage.getItem(draftKey(field))) ?? field[property(field)];
  keepDraft(field);
};
on("input", ".register .line :is(input, textarea)", keepDraft);

// Moving

const enter = (line, name) => {
  const fields = fieldsOf(line);
  const field = line.elements[name] ?? fields.find(needsTyping) ?? fields.find(isSuggested) ?? fields[0];
  field.focus({ preventScroll: true });
  select(field);
  line.scrollIntoView({ block: line.matches(".entry") ? "center" : "nearest" });
};

// What a pen wrote is the serial or the day, so of a suggestion only that is selected, and the printed rest is kept.
const printedRest = (field) => (["number", "date"].includes(field.name) && isSuggested(field) && /\/.*/.exec(field.defaultValue)?.[0]) || "";
const select = (field) => {
  if (field.name === "subject") field.setSelectionRange(field.value.length, field.value.length); // it is mended, not retyped
  else if (isEdited(field) || !printedRest(field)) field.select();
  else field.setSelectionRange(0, field.value.length - printedRest(field).length);
};
// Whoever types on past the serial or the day is typing the whole value.
on("input", ".register .suggested input", (field, event) => {
  const [typed, rest] = [field.value.slice(0, field.selectionStart), field.value.slice(field.selectionStart)];
  const isPast = field.name === "date" ? /\D|\d{3}/.test(typed) : typed.includes("/");
  if (event.data && rest && rest === printedRest(field) && isPast) field.value = typed;
  keepDraft(field);
});

const goOn = async (line) => {
  const next = lines()[lines().indexOf(line) + 1];
  if (next) return enter(next);
  await saving;
  const unsaved = document.querySelector(".line.unsaved");
  if (unsaved) enter(unsaved);
  else if (document.querySelector("[rel=next]")) document.querySelector("[rel=next]").click();
  else document.getElementById("print").focus();
};

// Saving

let saving = Promise.resolve(); // saves take turns, so that the later one wins

const shown = (record, name) => (name === "date" ? (record.date?.split("-").reverse().join("/") ?? record.year) : record[name]) ?? "";

const tally = (line, step) => {
  const kind = line.matches(".checked") ? "checked" : line.matches("[data-lacking]") && "lacking";
  const counter = line.matches(".entry") && document.querySelector(`[data-tally=${kind}]`);
  if (counter) counter.textContent = number(Number((counter.dataset.count = Number(counter.dataset.count) + step)));
};

const showSaved = (line, sent, answer) => {
  for (const field of fieldsOf(line).filter((field) => field.name in sent)) {
    const [now, stored] = [field[property(field)], shown(answer.record ?? answer, field.name)];
    field[saved(field)] = stored;
    field[property(field)] = now === sent[field.name] ? stored : now;
    field.parentElement.classList.remove("suggested");
    field.parentElement.classList.toggle("lacking", Boolean(answer.lacking?.includes(field.name)));
    keepDraft(field);
  }
  tally(line, -1);
  line.classList.toggle("checked", Boolean(answer.checked));
  line.toggleAttribute("data-lacking", answer.lacking?.length > 0);
  tally(line, 1);
};

const showProblem = (line, text) => {
  Object.assign(line.querySelector(".problem"), { textContent: text ?? "", hidden: !text });
  line.classList.toggle("unsaved", Boolean(text));
};

const send = async (line, isAccepted) => {
  for (const field of fieldsOf(line).filter((field) => isAccepted && hasGap(field) && !isEdited(field))) {
    field.value = field.name === "date" ? field.value.split("/").at(-1) : ""; // a gap is no fact, though the year is
  }
  const fields = fieldsOf(line).filter((field) => isEdited(field) || (isAccepted && isSuggested(field)));
  if (!fields.length && !(isAccepted && line.matches(".entry:not(.checked)"))) return;
  const sent = Object.fromEntries(fields.map((field) => [field.name, field[property(field)]]));
  if (sent.date === "" && /^\d{4}$/.test(line.elements.date.defaultValue)) sent.year = ""; // a bare year stands as the date
  const body = JSON.stringify({ ...sent, page: line.elements.page?.value, checked: isAccepted || undefined });
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive: true };
  const answer = await fetch(`/api${line.getAttribute("action")}`, options).then((response) => response.json()).catch(() => ({ error: document.body.dataset.offline }));
  showProblem(line, answer.error);
  if (!answer.error) return showSaved(line, sent, answer.entry ?? answer);
  // Taking the focus from someone who is typing would put the rest of their words into the wrong field.
  const current = document.activeElement.closest(".line");
  if (isAccepted && !(current && current !== line && fieldsOf(current).some(isEdited))) enter(line, answer.field);
};

let accepted = null; // the line that the focus is leaving because it was accepted
const save = (line, isAccepted) => (saving = saving.then(() => send(line, isAccepted)));

on("submit", ".register .line", (line, event) => {
  if (event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  save((accepted = line), true);
  goOn(line);
  accepted = null;
});
on("focusout", ".register .line", (line, event) => {
  if (line !== accepted && !line.contains(event.relatedTarget) && document.hasFocus()) save(line, false);
});
on("keydown", ".register .line :is(input, textarea)", (field, event) => {
  const step = { PageDown: 1, PageUp: -1 }[event.key];
  if (event.isComposing || event.ctrlKey) return;
  const beside = fieldsOf(field.form)[fieldsOf(field.form).indexOf(field) + (event.shiftKey ? -1 : 1)];
  if (event.key === "Tab" && beside) enter(field.form, beside.name); // the browser would select all of a suggestion
  else if (step) enter(lines()[lines().indexOf(field.form) + step] ?? field.form, field.name);
  else if (event.key === "Escape") takeBack(field);
  else if (event.key !== "Enter" || (field.list && !event.repeat)) return; // there, Enter may choose from the list
  else if (!event.repeat) field.form.requestSubmit(); // a key held down must not accept lines unseen
  event.preventDefault();
});

const takeBack = (field) => {
  field[property(field)] = field[saved(field)];
  keepDraft(field);
  select(field);
  if (!fieldsOf(field.form).some(isEdited)) showProblem(field.form, null);
};

// A download must hold the line that was just left.
on("click", "body:has(.register) a[data-exports]", async (link, event) => {
  event.preventDefault();
  await saving;
  location.assign(link.href);
});

// Pictures come one at a time, those in view first. The server draws them in turn, and a save must not queue behind them.

let isDrawing = false;
const drawPictures = async () => {
  const distance = (image) => Math.abs(image.getBoundingClientRect().top - innerHeight / 3);
  const nearest = () => [...document.querySelectorAll(".entry img[data-src]:not([src])")].sort((a, b) => distance(a) - distance(b))[0];
  if (isDrawing) return;
  isDrawing = true;
  for (let image; (image = nearest()) && distance(image) < 3 * innerHeight; ) {
    image.src = image.dataset.src;
    await image.decode().catch(() => null);
  }
  isDrawing = false;
};

whenShown(() => {
  if (!lines().length) return;
  lines().flatMap(fieldsOf).forEach(restoreDraft);
  const [office, first] = lines();
  const isAsked = !location.search.match(/after=|document=/) && (isSuggested(office.elements.office) || !office.elements.office.value);
  const start = document.querySelector(".line:has(.edited)") ?? document.activeElement.closest(".line") ?? (isAsked ? office : first);
  if (start) queueMicrotask(() => enter(start)); // once page.js has scrolled to where the reader was
  addEventListener("scroll", drawPictures);
  drawPictures();
});
