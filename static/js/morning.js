/* The morning list's search and filters. */
/* global one, all, onPageStart */

/** So that "zoe" finds Zoë. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").trim().toLowerCase();

function wireFinder() {
  const form = one(".finder");
  if (!form) return;
  const rows = all(".morning li").map((row) => ({ row, text: folded(row.dataset.words) }));
  const filter = () => {
    const asked = new FormData(form);
    const [words, levels, team] = [folded(asked.get("words")), asked.getAll("level"), asked.get("team")];
    let shown = 0;
    for (const { row, text } of rows) {
      const wanted =
        (!team || row.dataset.team === team) &&
        (!levels.length || levels.includes(row.dataset.level)) &&
        text.includes(words);
      if (row.hidden === wanted) row.hidden = !wanted;
      shown += wanted;
    }
    one("output", form).value = shown < rows.length ? `Showing ${shown} of ${rows.length}` : "";
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // After Back, the browser refills the form once scripts have run.
  addEventListener("pageshow", filter);
}

onPageStart.push(wireFinder);
