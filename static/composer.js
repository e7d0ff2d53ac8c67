// The Write step: keeps unsaved work, and the bubble and the save bar in step with the form.
// A save draws no field anew, so that the caret, the undo history and what is typed meanwhile all stay.

/** @typedef {{xhr: XMLHttpRequest, target: HTMLElement, elt: HTMLElement, shouldSwap: boolean}} HtmxDetail */

/* global keptWork */
/* exported composer */
const composer = (() => {
  const word = scriptWords();
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {string} id */
  const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
  const form = () => /** @type {HTMLFormElement} */ (byId("composer"));
  /** @param {string} type @param {(detail: HtmxDetail) => void} listener */
  const onHtmx = (type, listener) => document.addEventListener(`htmx:${type}`, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  const check = () => htmx.trigger(document.body, "composer:changed");

  const work = keptWork.open(form().dataset.workKey ?? "", form().dataset.workTitle ?? "", (record) => {
    work.choose(record);
    location.reload();
  });
  let mounted = byId("composer-variant"), editor = mountEditor(mounted);
  // An answer describes the form as it was sent, so each request notes how many edits there had been.
  let edits = 0, editsWhenOffered = 0;
  /** @type {Map<XMLHttpRequest, {edits: number, saves: boolean, isCheck: boolean, overlapped: boolean, from?: string, focus?: string}>} */
  const sent = new Map();

  function fields() {
    const values = new URLSearchParams();
    for (const [name, value] of new FormData(form())) {
      if (typeof value === "string" && !name.startsWith("drawn.")) values.append(name, value);
    }
    return values;
  }

  const keep = () => work.keep(fields(), field("text").value.replace(/<[^<>]*>/g, "").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"));
  const isEdited = () => Boolean(document.querySelector("#composer-state [data-edited]"));

  /** @param {string} words */
  function say(words) {
    const state = Object.assign(document.createElement("span"), { className: "text-warning", textContent: words });
    state.dataset.edited = "";
    byId("composer-state").replaceChildren(state);
  }

  function edited() {
    edits++;
    byId("composer-outcome").replaceChildren();
    if (!isEdited()) say(word("unsaved"));
    keep();
    check();
  }

  /** @param {string} id */
  const focus = (id) => (id === "editor" || id === "text" ? editor.focus() : document.getElementById(id)?.focus());
  const isTyping = () => Boolean(document.activeElement?.matches("input, textarea, select, [contenteditable]"));

  function mount() {
    if (mounted === byId("composer-variant")) return;
    mounted = byId("composer-variant");
    editor = mountEditor(mounted);
    // A reload stays in the language.
    history.replaceState(null, "", `?language=${encodeURIComponent(field("showing").value)}`);
  }

  document.addEventListener("input", (event) => {
    const target = /** @type {HTMLInputElement} */ (event.target);
    if (target.id === "reader_search") field("reader").value = "";
    if (target.closest("#composer-preview")) check();
    // The formatted view reports through the textarea, once that is up to date.
    else if (target.form === form() && !target.matches("#language, #kind, #file")) edited();
  });

  onHtmx("beforeSend", ({ xhr, target, elt }) => {
    const isCheck = elt.id === "composer-preview", saves = elt.matches("[data-saves]");
    if (!isCheck && !elt.closest("#composer")) return;
    // A check that overlaps a save or a change tells of a form that is no more. Another follows.
    for (const request of sent.values()) request.overlapped = request.isCheck;
    const from = document.activeElement?.id;
    sent.set(xhr, { edits, saves, isCheck, overlapped: isCheck && sent.size > 0, from, focus: elt.dataset.thenFocus ?? from });
    if (saves) {
      // Should the answer be lost, the server can tell by this that the newest version is this very save.
      field("unanswered").value = "";
      field("unanswered").value = String(fields());
      if (isEdited()) keep();
    } else if (!isCheck) {
      // What is typed into a part that is about to be replaced would be lost.
      target.inert = true;
      xhr.addEventListener("loadend", () => (target.inert = false));
    }
  });

  onHtmx("beforeOnLoad", ({ xhr }) => {
    if (sent.get(xhr)?.edits === edits && xhr.getResponseHeader("HX-Redirect")) work.giveUp();
  });

  onHtmx("beforeSwap", (detail) => {
    if (sent.get(detail.xhr)?.overlapped) detail.shouldSwap = false;
  });

  onHtmx("afterRequest", ({ xhr }) => {
    const request = sent.get(xhr);
    if (!request || !sent.delete(xhr) || xhr.getResponseHeader("HX-Redirect")) return;
    if (![200, 409, 422].includes(xhr.status) || xhr.getResponseHeader("HX-Reswap")) {
      if (isEdited()) say(xhr.status === 401 ? word("signIn") : request.saves ? word("notSaved") : word("unsaved"));
      return;
    }
    if (request.overlapped) return;
    mount();
    const typedSince = request.edits !== edits;
    if (typedSince && !isEdited()) say(word("unsaved"));
    if (isEdited()) keep();
    else work.forget();
    if (request.isCheck) return;
    check();
    if (request.saves) {
      editsWhenOffered = request.edits;
      if (!typedSince && !isTyping()) /** @type {HTMLElement | null} */ (document.querySelector("#composer-outcome .btn"))?.click();
    } else if (!isTyping() || (document.activeElement?.id === request.from && !typedSince)) {
      focus(document.querySelector("#composer [aria-invalid=true]")?.id ?? request.focus ?? "");
    }
  });

  function discard() {
    work.giveUp();
    location.reload();
  }

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.dataset.line) editor.point(Number(target.dataset.line), Number(target.dataset.column));
    else if (target.dataset.show) focus(target.dataset.show);
    if (!target.matches("[data-discard]")) return;
    if (edits === editsWhenOffered) discard();
    else keptWork.ask(word("typedMore"), word("discardAll"), discard);
  });

  /** @param {KeyboardEvent} event @param {string | false | undefined} id */
  function pressFor(event, id) {
    if (!id || event.defaultPrevented) return;
    event.preventDefault();
    byId(id).click();
  }
  document.addEventListener("keydown", (event) => pressFor(event, shortcutOf(event) === "Control+S" && "save"));
  // This is the event on which Enter would submit the form.
  document.addEventListener("keypress", (event) => pressFor(event, event.key === "Enter" && /** @type {HTMLElement} */ (event.target).dataset.enter));

  // Someone who comes back may have signed in again, or saved in another tab.
  document.addEventListener("visibilitychange", () => document.hidden || check());

  /** @param {KeptRecord} record */
  async function recover({ fields: kept }) {
    const before = form();
    const values = { ...Object.fromEntries(kept), media: kept.getAll("media"), change: "recover" };
    // live.js reports a failure, and the record is then offered.
    await htmx.ajax("post", before.action, { source: document.body, target: before, select: "#composer", swap: "outerHTML", values }).catch(() => {});
    before.inert = false;
    if (form() === before) return false;
    mount();
    if (isEdited()) keep();
    check();
    return true;
  }

  const due = work.due();
  if (due) {
    // A key pressed before the work is back would go with the form that it replaces.
    form().inert = true;
    // htmx starts on this event too, and its listener came first.
    document.addEventListener("DOMContentLoaded", () => work.takeOver(due, () => recover(due)));
  }

  return { onHtmx, edited, editor: () => editor };
})();
