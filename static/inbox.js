// Keeps the inbox up to date. Where ui.Live would draw the whole page anew, this changes only the parts that differ,
// so that a voice message plays on, no photo is fetched twice, and the focus and the scroll position stay.
//
// A part that is marked data-carries-seen says what the person has seen: the forms' facts, and how far they have read.
// It is brought up to date only once the newest message has been on show for a moment.
/* global keptWork */
(() => {
  // Less than this, and someone who is about to send has not noticed a new message.
  const noticingMs = 1000;
  const nearEndPx = 40;
  // For this long after the pointer has moved over the list, a click may be on its way to a row.
  const aimingMs = 1500;
  const list = document.querySelector(".desk-rows");
  const thread = document.getElementById("thread");
  const messages = document.getElementById("messages");
  const jump = document.getElementById("to-newest");
  const box = /** @type {HTMLTextAreaElement | null} */ (document.getElementById("answer"));

  /** Each part as the server drew it. On the page, times are rewritten and menus open. @type {Map<string, string>} */
  const drawn = new Map();
  /** @type {Document | undefined} */
  let latest;
  let noticedAt = 0;
  let aimsUntil = 0;
  /** The address that marked the conversation read last. @type {string | null | undefined} */
  let marked;

  /** @param {ParentNode} root */
  const partsOf = (root) => [...root.querySelectorAll("[data-part]")];
  /** @param {Element} part */
  const copy = (part) => {
    drawn.set(part.id, part.outerHTML);
    return document.importNode(part, true);
  };
  /** @param {Element} control */
  const nameOf = (control) => control.id || control.getAttribute("href");
  // The thread is laid out from its end, where scrollTop is zero.
  const atEnd = () => !thread || thread.scrollTop > -nearEndPx;

  /** @param {Element} part */
  function inUse(part) {
    if (part === list && performance.now() < aimsUntil) return true;
    const selection = getSelection();
    const playing = [...part.querySelectorAll("audio, video")].some((media) => media instanceof HTMLMediaElement && !media.paused);
    return playing || part.querySelector("details[open], :active, form[aria-busy]") || (!selection?.isCollapsed && part.contains(selection?.anchorNode ?? null));
  }

  /** @param {Element} fresh */
  function redraw(fresh) {
    const part = document.getElementById(fresh.id);
    if (!part || drawn.get(fresh.id) === fresh.outerHTML || inUse(part)) return;
    const active = document.activeElement;
    const focused = active && active !== part && part.contains(active) ? nameOf(active) : null;
    part.replaceChildren(...copy(fresh).childNodes);
    const same = focused && [...part.querySelectorAll("[id], a")].find((control) => nameOf(control) === focused);
    if (same instanceof HTMLElement) same.focus({ preventScroll: true });
  }

  /** appendNew adds the lines that follow those on show, and reports whether there were any. @param {Document} page */
  function appendNew(page) {
    const lines = [...(page.getElementById("messages")?.children ?? [])];
    const known = lines.findLastIndex(({ id }) => document.getElementById(id));
    const added = lines.slice(known + 1).map(copy);
    // With no line in common, more than a page has come. Adding it would hide the gap.
    if (known < 0 && added.length) {
      messages?.replaceChildren();
      const older = page.getElementById("older");
      if (older) document.getElementById("older")?.replaceChildren(...document.importNode(older, true).childNodes);
      if (thread) htmx.process(thread);
    }
    messages?.append(...added);
    return added.length > 0;
  }

  /** @param {Document} page */
  function update(page) {
    latest = page;
    const anchor = atEnd() ? null : messages?.lastElementChild;
    const top = anchor?.getBoundingClientRect().top ?? 0;
    partsOf(page).filter((part) => !part.matches("[data-carries-seen]")).forEach(redraw);
    if (appendNew(page)) {
      noticedAt = performance.now() + noticingMs;
      setTimeout(catchUp, noticingMs + 10);
      if (jump) jump.hidden = !anchor;
      if (!anchor) thread?.scrollTo(0, 0);
    }
    if (anchor?.isConnected) thread?.scrollBy(0, anchor.getBoundingClientRect().top - top);
    catchUp();
  }

  function catchUp() {
    if (document.hidden || !atEnd()) return;
    if (jump) jump.hidden = true;
    if (performance.now() < noticedAt) return;
    if (latest) partsOf(latest).filter((part) => part.matches("[data-carries-seen]")).forEach(redraw);
    markRead();
  }

  async function markRead() {
    const address = document.querySelector("[data-mark-read]")?.getAttribute("data-mark-read");
    if (address === marked) return;
    marked = address;
    if (!address) return;
    const answer = await fetch(address, { method: "POST", headers: { "HX-Request": "true" } }).catch(() => null);
    if (!answer?.ok) {
      marked = undefined;
      return;
    }
    document.dispatchEvent(new Event("sluice:unread-changed"));
    htmx.trigger("#inbox-poll", "refresh");
  }

  /** A draft is about a person, so it must not outlive their erasure. @param {KeptRecord} draft */
  async function dropIfOrphaned(draft) {
    const [conversation] = /\/inbox\/\d+\/\d+(?=\/answer#)/.exec(draft.key) ?? [];
    if (!conversation) return;
    const answer = await fetch(`${conversation}/exists`, { headers: { "HX-Request": "true" } }).then((got) => got.text()).catch(() => null);
    if (answer === "false") keptWork.remove(draft);
  }

  // Beside a conversation this would be asked again with every row that is opened.
  if (!thread) keptWork.records().forEach(dropIfOrphaned);
  for (const part of partsOf(document)) drawn.set(part.id, part.outerHTML);
  const unreadRows = () => document.querySelectorAll(".desk-unread").length;

  // aim.js has noted by now where the controls were, and app.js rewrites the times afterwards.
  document.addEventListener("htmx:beforeSwap", (event) => {
    const { target, xhr } = /** @type {CustomEvent<{target: Element, xhr: XMLHttpRequest}>} */ (event).detail;
    if (target.id !== "inbox-poll" || xhr.status !== 200) return;
    const before = unreadRows();
    update(new DOMParser().parseFromString(xhr.responseText, "text/html"));
    if (unreadRows() !== before) document.dispatchEvent(new Event("sluice:unread-changed"));
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    htmx.trigger("#inbox-poll", "refresh");
    catchUp();
  });
  list?.addEventListener("pointermove", () => (aimsUntil = performance.now() + aimingMs));
  // A photo that Telegram no longer has gives way to words.
  thread?.addEventListener("error", ({ target }) => target instanceof Element && target.closest(".line-file")?.classList.add("line-file-missing"), true);
  thread?.addEventListener("scroll", () => jump?.hidden || catchUp());
  jump?.addEventListener("click", () => thread?.scrollTo(0, 0));

  // What is typed while the answer is on its way would be lost with the page.
  box?.form?.addEventListener("submit", () => {
    box.readOnly = true;
    setTimeout(() => (box.readOnly = false), 5000);
  });
  addEventListener("pageshow", () => {
    if (box) box.readOnly = false;
    catchUp();
  });
  if (box?.autofocus) box.setSelectionRange(box.value.length, box.value.length);
  const current = list?.querySelector("[aria-current]");
  if (list && current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
})();
