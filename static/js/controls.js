/* Buttons and fields change the selection, and then show it. */
/* global one, all, element, isoDate, dayNumber, ganttRows, averageDay, linkTo, saveFigure */
/* global writeSelection, togglePick, toggleActivities, chooseRange */
/* exported wireControls, showControls */

const positionsOf = (chip) => chip.dataset.activities.split(",").map(Number);

function wireControls(page) {
  const on = (selector, type, handle) => {
    for (const node of all(selector)) node.addEventListener(type, (event) => handle(node, event));
  };
  const figureOf = (button) => page.figures.find(({ node }) => node.contains(button));
  on("[data-activities]", "click", (chip) => toggleActivities(page, positionsOf(chip)));
  on("[data-all-activities]", "click", () => writeSelection(page, { only: [] }));
  on("[data-choice] input", "change", ({ name, value }) =>
    writeSelection(page, name === "sort" ? { sort: value, showing: null } : { [name]: value }),
  );
  on("[data-reset]", "click", () =>
    writeSelection(page, Object.fromEntries(Object.keys(page.selection).map((key) => [key, null]))),
  );
  on("[data-add-pick]", "submit", (form, event) => {
    event.preventDefault();
    const day = dayNumber(form.elements.date.value);
    if (!page.selection.picks.includes(day)) togglePick(page, day);
  });
  on("[data-range]", "change", () => readRange(page));
  on("[data-clear-range]", "click", () => {
    chooseRange(page, null);
    one("[data-range]").focus();
  });
  on("[data-turn]", "click", (button) => {
    writeSelection(page, { showing: beyond(page, button).day });
    if (button.disabled) one("[data-turn]:enabled")?.focus();
  });
  on("[data-save]", "click", (button) => saveFigure(figureOf(button), button.dataset.save));
  on("[data-enlarge]", "click", (button) => {
    writeSelection(page, { large: page.selection.large ? "" : figureOf(button).name });
    button.closest(".chart").scrollIntoView({ block: "nearest" });
  });
  on("main", "keydown", (_main, { key }) => key === "Escape" && stepBack());
  on("main", "click", (_main, { target }) => {
    for (const menu of all(".family details[open]")) menu.open = menu.contains(target);
  });
}

/** Escape closes an open list of labels, or else an enlarged view. */
function stepBack() {
  const opener = one(".family details[open] summary") ?? one(".large [data-enlarge]");
  opener?.click();
  opener?.focus();
}

/** A date that is half typed may be any date, so the range waits until its ends are in order. */
function readRange(page) {
  const [from, to] = all("[data-range]");
  const ends = [from.value || from.min, to.value || to.max].map(dayNumber);
  to.setCustomValidity(ends[0] > ends[1] ? "The range ends before it starts." : "");
  one("[data-range-problem]").textContent = from.validationMessage || to.validationMessage;
  if (from.validity.valid && to.validity.valid) chooseRange(page, from.value || to.value ? ends : null);
}

/** The first row past the Gantt chart's page, in a button's direction. */
function beyond(page, button) {
  const { listed, first, rows } = ganttRows(page);
  return listed[button.dataset.turn === "1" ? first + rows.length : first - 1];
}

function showControls(page) {
  const { selection } = page;
  for (const input of all("[data-choice] input")) input.checked = selection[input.name] === input.value;
  for (const chip of all("[data-all-activities]")) chip.ariaPressed = !selection.only.length;
  for (const chip of all("[data-activities]")) {
    const chosen = positionsOf(chip).map((position) => selection.only.includes(position));
    chip.ariaPressed = chosen.every(Boolean) || (chosen.some(Boolean) && "mixed");
  }
  for (const basis of all("[data-basis]")) basis.textContent = averageDay(page).basis;
  if (!page.isExplorer) return;
  for (const { node, name } of page.figures) {
    node.classList.toggle("large", name === selection.large);
    one("[data-enlarge]", node).ariaPressed = name === selection.large;
  }
  // A class, since with :has() the browser restyles every mark whenever one changes.
  one(".board").classList.toggle("enlarged", Boolean(one(".large")));
  showPicks(page);
  showRange(page);
  showPager(page);
}

/** If the focus was on a pick, it stays at that place in the list, or goes on to the field that adds one. */
function showPicks(page) {
  const list = one(".picks");
  if (list.dataset.days === page.selection.picks.join()) return;
  list.dataset.days = page.selection.picks.join();
  const focused = [...list.children].findIndex((entry) => entry.contains(document.activeElement));
  const entries = page.selection.picks.map((day, pick) => {
    const { label, verdict } = page.byDay.get(day);
    const remove = { type: "button", ariaLabel: `Remove ${label}`, onclick: () => togglePick(page, day) };
    return element(
      "li",
      {},
      element("b", {}, String(pick + 1)),
      element("a", { href: linkTo(`days/${isoDate(day)}.html`), title: isoDate(day) }, label),
      element("small", {}, verdict.toLowerCase()),
      element("button", remove, "×"),
    );
  });
  list.replaceChildren(...entries);
  const buttons = all("button", list);
  if (focused >= 0) (buttons[focused] ?? buttons.at(-1) ?? one("[data-add-pick] input")).focus();
}

function showRange({ selection: { range } }) {
  all("[data-range]").forEach((input, end) => {
    if (input !== document.activeElement) input.value = range ? isoDate(range[end]) : "";
    input.setCustomValidity("");
  });
  one("[data-range-problem]").textContent = "";
  one("[data-clear-range]").disabled = !range;
}

function showPager(page) {
  const { listed, first, rows } = ganttRows(page);
  const years = [...new Set(rows.map(({ day }) => isoDate(day).slice(0, 4)))].sort();
  const place = `${first + 1}–${first + rows.length} of ${listed.length}`;
  one("[data-rows]").textContent = rows.length ? place : "No dates";
  one("[data-years]").textContent = years.length > 1 ? `${years[0]}–${years.at(-1).slice(2)}` : (years[0] ?? "");
  for (const button of all("[data-turn]")) button.disabled = !beyond(page, button);
}
