// The Write step: keeps unsaved work in the browser, and the bubble in step with the form.
(() => {
  const on = (type, listener) => document.addEventListener(type, listener);
  const byId = (id) => document.getElementById(id);
  const form = () => byId("composer");
  const key = form().dataset.workKey;
  const refreshBubble = () => htmx.trigger(document.body, "composer:changed");
  const focusAfter = new WeakMap();
  let editor, mounted;
  // The page stays until the next one has come, and an answer that arrives meanwhile must not store the work again.
  let leaving = false;

  function mount() {
    if (mounted === byId("composer-variant")) return;
    mounted = byId("composer-variant");
    editor = mountEditor(mounted);
  }

  function keep() {
    const fields = new FormData(form());
    fields.delete("file");
    try {
      localStorage.setItem(key, new URLSearchParams(fields));
    } catch {
      // Storage is full or turned off, so leaving the page is what would lose the work.
      onbeforeunload = (event) => event.preventDefault();
    }
  }

  function forget() {
    onbeforeunload = null;
    localStorage.removeItem(key);
  }

  function leave() {
    leaving = true;
    forget();
  }

  async function recover(kept) {
    const values = { ...Object.fromEntries(kept), media: kept.getAll("media"), change: "recover" };
    const before = form();
    await htmx.ajax("post", before.action, { source: document.body, target: before, select: "#composer", swap: "outerHTML", values });
    if (form() !== before && !form().querySelector("[data-recovered]")) forget();
  }

  on("input", ({ target }) => {
    if (target.id === "reader_search") byId("reader").value = "";
    if (target.closest("#composer-preview")) return refreshBubble();
    // The formatted view reports through the textarea, once that is up to date.
    if (target.form !== form() || target.matches("#language, #kind, #file")) return;
    for (const stale of form().querySelectorAll(".field-error, :scope > [data-refusal]")) stale.remove();
    for (const field of form().querySelectorAll("[aria-invalid]")) {
      field.ariaInvalid = null;
      field.classList.remove("is-invalid");
    }
    leaving = false;
    keep();
    refreshBubble();
  });

  // What is typed into a part that is about to be replaced would be lost.
  const isEdit = ({ target }) => Boolean(target.closest("#composer"));
  on("htmx:beforeSend", ({ detail }) => {
    if (!isEdit(detail)) return;
    const { target, elt, xhr } = detail;
    focusAfter.set(xhr, elt.dataset.thenFocus ?? document.activeElement.id);
    target.inert = true;
    xhr.addEventListener("loadend", () => {
      target.inert = false;
      // Else the same file could not be chosen again after a failure.
      if (elt.type === "file") elt.value = "";
    });
  });

  on("htmx:beforeOnLoad", ({ detail }) => {
    if (isEdit(detail) && detail.xhr.getResponseHeader("HX-Redirect")) leave();
  });

  on("submit", ({ target }) => {
    if (target.matches("[data-forget-work]")) leave();
  });

  on("htmx:afterSettle", ({ target, detail }) => {
    if (!target.matches("#composer, #composer-variant, #composer-media")) return;
    mount();
    if (!leaving) keep();
    refreshBubble();
    const refusal = target.querySelector("[data-refusal]");
    refusal?.scrollIntoView({ block: "nearest" });
    // Someone who types on during an upload keeps the focus.
    if (document.activeElement !== document.body && !target.contains(document.activeElement)) return;
    const focus = target.querySelector("[aria-invalid=true]")?.id ?? (refusal ? "" : focusAfter.get(detail.xhr));
    if (focus === "editor" || focus === "text") editor.focus();
    else byId(focus)?.focus();
  });

  on("htmx:xhr:progress", ({ target, detail: { loaded, total } }) => {
    if (target.id === "file" && total) byId("upload-progress").value = loaded / total;
  });

  on("click", ({ target }) => {
    if (target.dataset.line) editor.point(Number(target.dataset.line), Number(target.dataset.column));
    if (target.matches("[data-discard]")) {
      leave();
      location.assign(form().action);
    }
  });

  on("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.dataset.enter) return;
    event.preventDefault();
    byId(event.target.dataset.enter).click();
  });

  mount();
  const kept = new URLSearchParams(localStorage.getItem(key) ?? "");
  if (kept.size) {
    // One key pressed before the work is back would be stored over it.
    form().inert = true;
    // htmx starts on this event too, and its listener came first.
    on("DOMContentLoaded", () => recover(kept));
  }
})();
