// Turning what is dropped on the page into a list of { path, file }, without a file where the browser cannot open it.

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

export const dropped = (item) => {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? walk(entry) : file ? [{ path: file.name, file }] : [];
};
