/* The table of activities: turning its ticks and groups into settings, and keeping edits over a reload. */
/* global one, all, post, onPageStart */

const labelKey = (name) => name.normalize("NFC").toLowerCase().replace(/[\s_]+/g, "_").replace(/^_|_$/g, "");

function wireClassification() {
  const form = one("[data-classify]");
  if (!form) return;
  const isServed = document.body.dataset.medium === "served";
  const rows = all("tbody tr", form).map((row) => new ActivityRow(row));
  if (isServed) restoreEdits(form, rows);
  form.oninput = ({ target }) => {
    if (target.type === "checkbox") shareTick(rows, target);
    showEdits(form, rows);
    if (isServed) keepEdits(form, rows);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const settings = chosenSettings(form, rows);
    if (!isServed) return showToml(form, settings);
    if (!rows.some(({ isEdited }) => isEdited)) return say(form, "Nothing has been changed.");
    say(form, "Saving and rescoring…");
    keepEdits(form, rows, { sentFrom: form.dataset.settings });
    const { ok, message } = await post("/_apply", settings);
    keepEdits(form, rows, { isSaved: ok });
    return ok || say(form, message);
  };
}

/** Rows that are becoming one activity have one set of ticks, to which each row's own edits add. */
function shareTick(rows, tick) {
  const edited = rows.find(({ ticks }) => ticks.includes(tick));
  const kin = rows.filter(({ owner }) => owner === edited.owner);
  const ticked = kin.filter((row) => row === edited || row.isReticked).flatMap((row) => row.ticked);
  for (const row of kin) row.ticked = ticked.filter((value) => value !== tick.value || tick.checked);
}

class ActivityRow {
  constructor(node) {
    this.node = node;
    this.key = node.dataset.key;
    this.members = JSON.parse(node.dataset.members);
    this.field = one("[type=text]", node);
    this.ticks = all("[type=checkbox]", node);
  }

  get group() { return this.field.value.trim(); }
  get wasGroup() { return this.field.defaultValue; }
  /** The key of the activity that this row will be part of. */
  get owner() { return labelKey(this.group) || this.key; }
  get ticked() { return this.ticks.filter(({ checked }) => checked).map(({ value }) => value); }
  set ticked(values) { for (const tick of this.ticks) tick.checked = values.includes(tick.value); }
  get isRegrouped() { return this.group !== this.wasGroup; }
  get isReticked() { return this.ticks.some((tick) => tick.checked !== tick.defaultChecked); }
  get isEdited() { return this.isRegrouped || this.isReticked; }
}

/** The saved settings with the reader's edits. An emptied group, or a category of null, is to be removed. */
function chosenSettings(form, rows) {
  const saved = JSON.parse(form.dataset.settings);
  const [groups, categories] = [saved.groups, saved.categories].map((table) => new Map(Object.entries(table)));
  const renamed = new Map();
  const regrouped = rows.filter(({ isRegrouped }) => isRegrouped);
  // A group also names labels that this log does not have yet.
  const members = regrouped.map((row) => groups.get(row.wasGroup) ?? row.members);
  for (const { wasGroup } of regrouped) if (wasGroup) groups.set(wasGroup, []);
  regrouped.forEach(({ group, wasGroup, owner }, number) => {
    const name = [...groups].find(([known, labels]) => labels.length && labelKey(known) === owner)?.[0] ?? group;
    if (!group) return;
    if (wasGroup && !groups.has(name)) renamed.set(wasGroup, name);
    groups.set(name, [...(groups.get(name) ?? []), ...members[number]]);
  });

  // A row that was never ticked by hand stays automatic.
  const isByHand = (row) => row.isReticked || (row.wasGroup && row.group && categories.has(row.key));
  const byHand = rows.filter(isByHand);
  for (const { key, wasGroup, members } of regrouped) {
    if (wasGroup && categories.has(key) && !members.includes(key)) categories.set(key, null);
  }
  for (const owner of new Set(byHand.map((row) => row.owner))) {
    const own = byHand.filter((row) => row.owner === owner);
    if (own.some(({ isEdited }) => isEdited)) categories.set(owner, [...new Set(own.flatMap(({ ticked }) => ticked))]);
  }
  const tables = Object.entries({ groups, categories, renamed }).map(([name, table]) => [name, Object.fromEntries(table)]);
  return { resident: form.dataset.classify, ...Object.fromEntries(tables) };
}

/** A JSON string or list of strings is valid TOML too. */
function showToml(form, { resident, groups, categories }) {
  const { shared } = JSON.parse(form.dataset.settings);
  const key = (name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name));
  const line = ([name, values]) => `${key(name)} = [${values.map((value) => JSON.stringify(value)).join(", ")}]\n`;
  const table = (name, entries) => `[residents.${key(resident)}.${name}]\n${entries.map(line).join("")}`;
  const text = one("textarea", form);
  text.value = [
    // An emptied group stays only where it has to override a shared one.
    table("groups", Object.entries(groups).filter(([name, labels]) => labels.length || shared.includes(name))),
    table("categories", Object.entries(categories).filter(([, ticked]) => ticked)),
  ].join("\n");
  one("[data-toml]", form).hidden = false;
  text.select();
}

function say(form, words) {
  one("output", form).value = words;
}

function showEdits(form, rows) {
  for (const { node, isEdited } of rows) node.classList.toggle("edited", isEdited);
  const edited = rows.filter(({ isEdited }) => isEdited).length;
  say(form, edited ? `${edited} ${edited > 1 ? "rows" : "row"} changed, and not saved yet.` : "");
}

const storeOf = (form) => `shvis-edits ${form.dataset.classify}`;

/** The preview reloads the page whenever the log or the config changes. */
function keepEdits(form, rows, state = {}) {
  const edits = rows
    .filter(({ isEdited }) => isEdited)
    .map((row) => [row.key, { group: row.isRegrouped ? row.field.value : null, ticked: row.isReticked && row.ticked }]);
  const typingIn = rows.find(({ field }) => field === document.activeElement)?.key;
  sessionStorage.setItem(storeOf(form), JSON.stringify({ edits, typingIn, ...state }));
}

function restoreEdits(form, rows) {
  const { edits = [], typingIn, sentFrom, isSaved } = JSON.parse(sessionStorage.getItem(storeOf(form))) ?? {};
  // The reload that follows a save can come before the save's own answer.
  if (isSaved || (sentFrom && sentFrom !== form.dataset.settings)) {
    sessionStorage.removeItem(storeOf(form));
    say(form, "Saved in the config. The scores and views above have been worked out again.");
    return one("button.primary", form).focus();
  }
  const rowOf = (wanted) => rows.find(({ key }) => key === wanted);
  for (const [key, { group, ticked }] of edits.filter(([key]) => rowOf(key))) {
    rowOf(key).field.value = group ?? rowOf(key).wasGroup;
    if (ticked) rowOf(key).ticked = ticked;
  }
  rowOf(typingIn)?.field.focus({ preventScroll: true });
  return showEdits(form, rows);
}

onPageStart.push(wireClassification);
