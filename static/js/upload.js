// The upload form of macros/forms.html: dropping files and folders, and sending them in batches.
"use strict";
{
  const form = document.querySelector(".upload");
  const BATCH_FILES = 500;
  const BATCH_BYTES = 32 * 1024 ** 2;

  let chosen = []; // of { path, file }; without a file if the browser could not open it
  let listing = Promise.resolve(); // until the dropped folders have been walked
  let request = null;
  let isCancelled = false;

  const find = (selector) => form.querySelector(selector);
  const size = (items) => items.reduce((sum, item) => sum + (item.file?.size ?? 0), 0);
  const isTooLarge = () => chosen.length > form.dataset.mostFiles || size(chosen) > form.dataset.mostBytes;

  const complain = (text) => {
    find(".problem").textContent = text;
    find(".problem").hidden = !text;
  };

  // Choosing

  const setChosen = (items) => {
    chosen = items;
    find(".chosen").hidden = !chosen.length;
    find("[data-count]").textContent = chosen.length.toLocaleString(document.documentElement.lang);
    find("[data-names]").textContent = chosen.slice(0, 12).map((item) => item.path).join(", ");
    complain(isTooLarge() ? form.dataset.tooLarge : "");
  };

  const choose = (items) => {
    const identity = ({ path, file }) => `${path}/${file?.size}/${file?.lastModified}`;
    const known = new Set(chosen.map(identity));
    setChosen(chosen.concat(items.filter((item) => !known.has(identity(item)))));
  };

  const walk = async (entry) => {
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isFile) return [{ path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) }];
      const reader = entry.createReader();
      const entries = [];
      // A reader hands out a folder's entries a hundred at a time.
      for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
        entries.push(...some);
      }
      return (await Promise.all(entries.map(walk))).flat();
    } catch {
      return [{ path }];
    }
  };

  const dropped = (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : file ? [{ path: file.name, file }] : [];
  };

  // Sending

  const post = (url, body, onProgress) =>
    new Promise((resolve, reject) => {
      request = new XMLHttpRequest(); // fetch cannot report how much has been sent
      request.open("POST", url);
      request.responseType = "json";
      request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
      request.onload = ({ target: { status, response } }) =>
        status < 300 ? resolve(response) : reject(new Error(response?.error ?? form.dataset.offline));
      request.onerror = request.onabort = () => reject(new Error(form.dataset.offline));
      request.send(body);
    });

  const batches = () => {
    const all = [[]];
    for (const item of chosen) {
      if (all.at(-1).length >= BATCH_FILES || size(all.at(-1)) >= BATCH_BYTES) all.push([]);
      all.at(-1).push(item);
    }
    return all;
  };

  // One locked or vanished file fails its whole request. Such files are then sent by name, to be listed as skipped.
  const sendBatch = async (url, fields, batch, onProgress) => {
    const body = new FormData();
    for (const [name, value] of fields) body.append(name, value);
    for (const { path, file } of batch) file ? body.append("files", file, path) : body.append("unopened", path);
    try {
      return await post(url, body, onProgress);
    } catch (error) {
      const probe = (item) => item.file?.slice(0, 1).arrayBuffer().then(() => false, () => delete item.file);
      if (isCancelled || !(await Promise.all(batch.map(probe))).includes(true)) throw error;
      return sendBatch(url, fields, batch, onProgress);
    }
  };

  const send = async (fields) => {
    const [start, all] = [`/api${form.getAttribute("action")}`, batches()];
    let answer = null;
    try {
      for (const [index, batch] of all.entries()) {
        if (isCancelled) throw new Error();
        const url = answer ? `/api${answer.url}/documents` : start;
        const more = ["more", Number(index < all.length - 1)];
        const onProgress = (share) => (find("progress").value = (index + share) / all.length);
        answer = await sendBatch(url, [...(answer ? [["job", answer.job]] : fields), more], batch, onProgress);
      }
      location.assign(answer.url);
    } catch (error) {
      if (answer) {
        const takeBack = start.includes(answer.url) ? `jobs/${answer.job}/discard` : "delete";
        await post(`/api${answer.url}/${takeBack}`).catch(() => {}); // failing that, its page offers to go on
      }
      complain(isCancelled ? "" : error.message);
      setSending(false);
    }
  };

  const setSending = (isSending) => {
    find("fieldset").hidden = isSending;
    find("[data-sending]").hidden = !isSending;
    find("progress").removeAttribute("value");
    isCancelled = false;
  };

  if (form) {
    form.addEventListener("change", ({ target }) => {
      if (target.type !== "file") return;
      choose([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      target.value = "";
    });
    find("[data-clears]").onclick = () => setChosen([]);
    find("[data-adds-box]").onclick = () => {
      const last = [...form.querySelectorAll("[name=texts]")].at(-1);
      const box = last.cloneNode();
      box.value = "";
      last.after(box);
      box.focus();
    };

    // Files may be dropped anywhere on the page. A near miss would otherwise open the file in place of the page.
    for (const type of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        find("[value=files]").checked = true;
        form.classList.toggle("dragging", type === "dragover");
        if (type !== "drop") return;
        const found = Promise.all([...event.dataTransfer.items].map(dropped));
        listing = listing.then(async () => choose((await found).flat()));
      });
    }

    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const fields = [...new FormData(form)].filter(([name]) => name !== "files");
      setSending(true);
      await listing;
      if (isTooLarge()) setSending(false);
      else send(fields);
    });
    find("[data-sending] button").onclick = () => {
      isCancelled = true;
      request?.abort();
    };
    addEventListener("pageshow", () => setSending(false));
  } else {
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault(); // or the browser would open the files in place of the page
      event.dataTransfer.dropEffect = "none";
    });
  }
}
