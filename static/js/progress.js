// Follows the job that macros/jobs.html shows.
"use strict";
{
  const card = document.querySelector("[data-job]");
  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
  let isLeaving = false;

  const show = (text, done, total) => {
    const [status, bar] = [card.querySelector("[role=status]"), card.querySelector("progress")];
    const number = (value) => value.toLocaleString(document.documentElement.lang);
    if (status.textContent !== text) status.textContent = text; // or a screen reader would repeat it
    card.querySelector("[data-count]").textContent = total > 1 ? `${number(done)} / ${number(total)}` : "";
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  };

  const end = () => {
    // Reloading would throw away whatever the reader is in the middle of, and stop a page that is on its way.
    const busy = "dialog[open], [name=documents]:checked, .upload, input:focus, textarea:focus";
    if (!isLeaving && !document.querySelector(busy)) return location.reload();
    show(card.dataset.ended, 1, 1);
    card.querySelector("form")?.remove();
    card.querySelector("a").hidden = false;
  };

  const follow = async () => {
    const stages = JSON.parse(card.dataset.stages);
    for (let round = 0; ; round++) {
      try {
        // At first the server holds each answer until the job ends, so that a short job shows its result at once.
        const isEarly = round < 20;
        const response = await fetch(`${card.dataset.status}?wait=${isEarly ? 0.25 : 0}`);
        const { jobs = [] } = await response.json();
        const job = jobs.find((one) => one.id === Number(card.dataset.job));
        if (!["waiting", "running"].includes(job?.state)) return end();
        show(stages[job.stage] ?? stages.starting, job.done, job.total);
        await pause(isEarly ? 20 : 500);
      } catch {
        show(card.dataset.offline, 0, 0);
        await pause(2000);
      }
    }
  };

  if (card) {
    addEventListener("beforeunload", () => (isLeaving = true));
    follow();
  }
}
