// Follows the work that macros/jobs.html shows: a job, and an export that takes a while.
import { number, on, pause } from "./events.js";
import { keepFocus } from "./focus.js";

const LEAST_TIMED = 5000; // milliseconds of a stage; a pace measured over less would jump about
const EXPORT_PATIENCE = 700; // milliseconds; a quicker export needs no bar

let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));

const wordsOf = (card) => JSON.parse(card.querySelector("[data-words]").dataset.words);

const show = (card, text, count = "", share = null) => {
  const [status, bar] = [card.querySelector("[role=status]"), card.querySelector("progress")];
  if (status.textContent !== text) status.textContent = text; // or a screen reader would repeat it
  card.querySelector("[data-count]").textContent = count;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
};

// Returns a function that shows each report of progress, with the time left at the pace seen so far in its stage.
const reporter = () => {
  let first = null;
  return (card, { stage, done, total }) => {
    if (first?.stage !== stage || done < first.done) first = { stage, done, time: Date.now() };
    const [words, passed] = [wordsOf(card), Date.now() - first.time];
    const fill = (text, values) => text.replace(/{(\w+)}/g, (_, name) => number(values[name]));
    const counts = total > 1 ? [fill(words.counts[stage] ?? "{done} / {total}", { done, total })] : [];
    if (total && done > first.done && passed > LEAST_TIMED) {
      const minutes = Math.round(((total - done) * passed) / (done - first.done) / 60_000);
      counts.push(minutes > 1 ? fill(words.minutes, { minutes }) : words.soon);
    }
    show(card, words.stages[stage] ?? words.otherwise, counts.join(" · "), total ? done / total : null);
  };
};

// Reloading would throw away whatever the reader is in the middle of, and stop a page that is on its way.
const BUSY = "dialog[open], [name=documents]:checked, .upload, .review, .register, input:not([type=checkbox]):focus, textarea:focus";
const mayReload = () => !isLeaving && !document.querySelector(BUSY);
const reload = () => {
  keepFocus();
  location.reload();
};

const end = (card, stopped) => {
  if (card.dataset.job !== "background" && mayReload()) return reload();
  const words = wordsOf(card);
  show(card, stopped ? (stopped.error ?? words.cancelled) : words.finished);
  card.classList.toggle("stopped", Boolean(stopped));
  card.querySelector("progress").hidden = true;
  card.querySelector("form")?.remove();
  card.querySelector(stopped ? "[data-if-stopped]" : "[data-if-finished]").hidden = false;
};

const followJob = async (id) => {
  const [card, report] = [() => document.querySelector(`[data-job="${id}"]`), reporter()];
  for (let round = 0; card(); round++) {
    // At first the server holds each answer until the job ends, so that a short job shows its result at once.
    const isEarly = round < 20 && id !== "background";
    const answer = await fetch(`${card().dataset.status}?wait=${isEarly ? 0.25 : 0}`).then((r) => r.json()).catch(() => null);
    const job = answer?.jobs?.find((one) => String(one.id) === id);
    if (!card()) return;
    if (!answer?.jobs) show(card(), answer?.error ?? document.body.dataset.offline);
    else if (["waiting", "running"].includes(job?.state)) report(card(), job);
    else return end(card(), job);
    await pause(!answer?.jobs ? 2000 : isEarly ? 20 : 500);
  }
};

// The server takes up a job that a full disk stopped, and the page then shows that.
setInterval(async () => {
  const card = document.querySelector("[data-stalled]");
  const answer = card && (await fetch(card.dataset.status).then((response) => response.json()).catch(() => null));
  const isStalled = (job) => String(job.id) === card.dataset.stalled && job.state === "failed";
  if (answer?.jobs && !answer.jobs.some(isStalled) && mayReload()) reload();
}, 2000);

const followed = new Set();
const followJobs = () => {
  for (const { dataset } of document.querySelectorAll("[data-job]")) {
    if (followed.has(dataset.job)) continue;
    followed.add(dataset.job);
    followJob(dataset.job).finally(() => followed.delete(dataset.job));
  }
};
followJobs();
addEventListener("replaced", followJobs);

// The browser fetches an export itself, and says nothing until it is written. A key lets the page ask meanwhile.
const followExport = async (key) => {
  const [card, report] = [() => document.querySelector("[data-exporting]"), reporter()];
  await pause(EXPORT_PATIENCE);
  const ask = () => fetch(`${card().dataset.exporting}?key=${key}`).then((response) => response.json()).catch(() => null);
  for (let progress; (progress = await ask())?.stage; await pause(500)) {
    card().hidden = false;
    report(card(), progress);
  }
  card().hidden = true;
  isLeaving = false;
};

const newKey = () => Math.random().toString(36).slice(2);
on("click", "a[data-exports]", (link) => {
  const [address, key] = [new URL(link.href), newKey()];
  address.searchParams.set("key", key);
  link.href = address;
  followExport(key);
});
on("submit", "form[data-exports]", (form) => {
  followExport((form.elements.key.value = newKey()));
  setTimeout(() => form.closest("dialog").close()); // once page.js has noted it, to open it again after a mistake
});
