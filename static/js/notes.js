/* The form that adds a note under `serve`. What is being typed outlives the reload after a rebuild. */
/* global one, post, onPageStart */

onPageStart.push(() => {
  const form = one("form[data-note]");
  if (!form) return;
  const { date, text, by, explained } = form.elements;
  const [status, button] = [one("output", form), one("button", form)];
  const key = `note ${location.pathname}`;
  const typed = () => ({ date: date.value, text: text.value, by: by.value, explained: explained.checked });
  const kept = JSON.parse(sessionStorage.getItem(key));

  by.value = sessionStorage.getItem("note by") ?? "";
  if (kept) form.closest("details").open = true;
  if (kept?.saved) {
    status.value = "Note saved.";
    sessionStorage.removeItem(key);
  } else if (kept) {
    [date.value, text.value, explained.checked] = [kept.date, kept.text, kept.explained];
  }

  form.addEventListener("input", () => {
    sessionStorage.setItem(key, JSON.stringify(typed()));
    sessionStorage.setItem("note by", by.value);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    status.value = "Saving…";
    const { ok, message } = await post("/_note", { resident: form.dataset.note, ...typed() });
    if (ok) sessionStorage.setItem(key, JSON.stringify({ saved: true }));
    status.value = message;
    button.disabled = ok;
  });
});
