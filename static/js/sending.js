// Sending an upload: it is opened, its files are copied in batches, and only then is it closed and read.
// Until it is closed it can be taken back whole, and taking it back touches nothing else in the collection.

const BATCH_FILES = 500;
const BATCH_BYTES = 32 * 1024 ** 2;
const PATIENCE = 2000; // milliseconds before the files of a batch that has not gone are tried
const PASTED = ["texts", "one_per_line", "links"];

export const size = (items) => items.reduce((sum, item) => sum + (item.file?.size ?? 0), 0);

// Held while the upload's tab is at work, which tells other tabs to leave it alone.
export const lockName = (collection, job) => `upload ${collection} ${job}`;

const formData = (fields) => {
  const body = new FormData();
  for (const field of fields) body.append(...field);
  return body;
};

const post = (url, fields, signal, onProgress) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest(); // fetch cannot report how much has been sent
    const fail = (answer) => reject(new Error(answer?.error ?? document.body.dataset.offline));
    request.open("POST", `/api${url}`);
    request.responseType = "json";
    // Firefox counts an unreadable file as sent, so only the load event says that all has gone.
    request.upload.onprogress = ({ loaded, total }) => loaded < total && onProgress?.(loaded / total);
    request.upload.onload = () => onProgress?.(1);
    request.onload = () => (request.status < 300 ? resolve(request.response) : fail(request.response));
    request.onerror = request.onabort = () => fail();
    signal?.addEventListener("abort", () => request.abort());
    request.send(formData(fields));
  });

const batches = (items) => {
  const all = [];
  for (const item of items) {
    if (!all.length || all.at(-1).length >= BATCH_FILES || size(all.at(-1)) >= BATCH_BYTES) all.push([]);
    all.at(-1).push(item);
  }
  return all;
};

// If someone has gone on with the part that had arrived, the server takes the rest as a new job.
const add = async (upload, fields, signal, onProgress) => {
  const answer = await post(`${upload.url}/documents`, [["job", upload.job], ...fields], signal, onProgress);
  upload.job = answer.job;
};

// One locked or vanished file fails its whole request, or in Firefox holds it up for ever. Such files are then sent by
// name, to be listed as skipped. Trying every file beforehand would slow down each upload.
const sendBatch = async (upload, batch, signal, onProgress) => {
  const files = batch.map(({ path, file }) => (file ? ["files", file, path] : ["unopened", path]));
  const opened = batch.filter((item) => item.file);
  const hasLostAny = async () => {
    await Promise.all(opened.map((item) => item.file?.slice(0, 1).arrayBuffer().catch(() => delete item.file)));
    return opened.some((item) => !item.file);
  };
  const attempt = new AbortController();
  signal.throwIfAborted();
  signal.addEventListener("abort", () => attempt.abort());
  let sent = 0;
  const watch = setTimeout(async () => sent < 1 && (await hasLostAny()) && sent < 1 && attempt.abort(), PATIENCE);
  try {
    await add(upload, [["more", 1], ...files], attempt.signal, (share) => onProgress((sent = share)));
  } catch (error) {
    if (signal.aborted || !(await hasLostAny())) throw error;
    await sendBatch(upload, batch, signal, onProgress);
  } finally {
    clearTimeout(watch);
  }
};

// Returns the collection's address. `onProgress` is given null from the moment that it is too late to cancel.
export const send = async (url, fields, items, signal, onProgress) => {
  if (!items.length) {
    onProgress(null);
    return (await post(url, fields)).url;
  }
  const isPasted = ([name]) => PASTED.includes(name);
  // Never aborted, since only its answer says what there is to take back.
  const upload = await post(url, [...fields.filter((field) => !isPasted(field)), ["more", 1]]);
  const copy = async () => {
    const all = batches(items);
    for (const [index, batch] of all.entries()) {
      await sendBatch(upload, batch, signal, (share) => onProgress((index + share) / all.length));
    }
    signal.throwIfAborted();
    onProgress(null);
    await add(upload, fields.filter(isPasted));
  };
  try {
    await (navigator.locks?.request(lockName(upload.collection, upload.job), copy) ?? copy());
    return upload.url;
  } catch (error) {
    await post(`${upload.url}/jobs/${upload.job}/abandon`, []).catch(() => {}); // failing that, its page offers to go on
    throw error;
  }
};
