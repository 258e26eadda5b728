// What the reader has typed, ticked and opened, so that it can be put back on a new copy of the same page.
// The register's lines keep their own drafts.

const isTicked = (field) => ["checkbox", "radio"].includes(field.type);

// Each field with a key that finds it again. Fields that share a key, such as the text boxes, go by their order.
const keyedFields = () => {
  const seen = new Map();
  const fields = [...document.querySelectorAll("form [name]:is(input, select, textarea):not([type=file], [type=hidden], [type=password], .register *)")];
  return fields.map((field) => {
    const place = field.closest("dialog")?.id ?? field.form.getAttribute("action");
    const key = [place, field.name, isTicked(field) ? field.value : ""].join(" ");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return [`${key} ${seen.get(key)}`, field];
  });
};
const folds = () => [...document.querySelectorAll("details:not(.menu)")];

export const addTextBox = () => {
  const last = [...document.querySelectorAll("[name=texts]")].at(-1);
  const box = last.cloneNode();
  box.value = "";
  last.after(box);
  return box;
};

export const capture = () => ({
  values: Object.fromEntries(keyedFields().map(([key, field]) => [key, isTicked(field) ? field.checked : field.value])),
  boxes: document.querySelectorAll("[name=texts]").length,
  folds: folds().map((fold) => fold.open),
  dialog: document.querySelector("dialog[open]:has(.field, .check)")?.id,
});

// Returns the dialog that is open again, if there is one.
export const restore = (entries) => {
  for (let count = 1; count < entries.boxes; count++) addTextBox();
  for (const [key, field] of keyedFields()) {
    const value = entries.values[key];
    const isGone = field.options && ![...field.options].some((option) => option.value === value);
    if (value === undefined || isGone) continue;
    field[isTicked(field) ? "checked" : "value"] = value;
  }
  folds().forEach((fold, index) => (fold.open = entries.folds[index] ?? fold.open));
  dispatchEvent(new Event("restored"));
  const dialog = entries.dialog && document.getElementById(entries.dialog);
  dialog?.showModal();
  return dialog;
};
