/* The review's Print button. */
/* global one, onPageStart */

onPageStart.push(() => one("[data-print]")?.addEventListener("click", () => print()));
