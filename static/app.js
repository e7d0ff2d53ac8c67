// The behaviour of the parts in views/ui. Markup asks for it with data attributes.
(() => {
  const word = scriptWords();
  const on = (type, listener) => document.addEventListener(type, listener);
  const all = (root, selector) => [...root.querySelectorAll(selector)];

  const timeFormats = {
    clock: { timeStyle: "short" },
    date: { dateStyle: "medium" },
    minute: { dateStyle: "medium", timeStyle: "short" },
    second: { dateStyle: "medium", timeStyle: "medium" },
  };

  function showLocalTime(time) {
    const at = new Date(time.dateTime);
    time.textContent = at.toLocaleString(undefined, timeFormats[time.dataset.local]);
    time.title = at.toLocaleString(undefined, { dateStyle: "full", timeStyle: "long" });
  }

  // A countdown runs from the time left, not to a deadline: the viewer's clock may be wrong.
  function tick(countdown) {
    countdown.endsAt ??= performance.now() + Number(countdown.dataset.countdown);
    const left = Math.max(0, Math.ceil((countdown.endsAt - performance.now()) / 1000));
    const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
    const pad = (number) => String(number).padStart(2, "0");
    countdown.textContent = `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds)}`;
  }
  setInterval(() => all(document, "[data-countdown]").forEach(tick), 250);

  function labelCells(table) {
    const headings = all(table, "thead th");
    for (const cell of all(table, "tbody td")) {
      const heading = headings[cell.cellIndex];
      if (heading && !heading.querySelector(".visually-hidden")) cell.dataset.label = heading.textContent.trim();
    }
  }

  function enhance() {
    all(document, "time[data-local]:not([title])").forEach(showLocalTime);
    all(document, ".table-stack").forEach(labelCells);
    for (const input of all(document, "input[data-viewer-zone]")) {
      input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
    }
    for (const dialog of all(document, "dialog[data-refused]")) {
      delete dialog.dataset.refused;
      dialog.showModal();
    }
  }
  on("htmx:afterSwap", enhance);
  on("DOMContentLoaded", () => {
    enhance();
    document.querySelector("[aria-invalid=true]")?.focus();
    // Replacing the history entry forgets its form, so a reload does not post again.
    if (document.querySelector("[data-post-once]")) history.replaceState(null, "");
  });

  async function copy(button) {
    const label = button.querySelector("span");
    button.dataset.label ??= label.textContent;
    try {
      await navigator.clipboard.writeText(button.dataset.copy);
      label.textContent = word("copied");
    } catch {
      // Browsers offer the clipboard only over HTTPS and on localhost.
      label.textContent = word("copyByHand");
    }
    setTimeout(() => (label.textContent = button.dataset.label), 2000);
  }

  on("click", ({ target }) => {
    const opener = target.closest("[data-open-dialog]");
    if (opener) document.getElementById(opener.dataset.openDialog).showModal();
    if (target.closest("[data-close-dialog]")) target.closest("dialog").close();
    if (target.closest("[data-reload]")) location.reload();
    const copier = target.closest("[data-copy]");
    if (copier) copy(copier);
    for (const menu of all(document, "details.dropdown[open]")) menu.open = menu.contains(target);
  });

  // A double click posts once. The mark wears off, because a download or a
  // stopped request leaves the page in place.
  on("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 5000);
  });
  addEventListener("pageshow", () => all(document, "form[aria-busy]").forEach((form) => (form.ariaBusy = null)));
})();
