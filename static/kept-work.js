// Keeps unsaved work in the browser, and tells of it wherever it matters.
//
// Each visit to a form writes a record of its own, so no tab and no failed
// recovery can overwrite another's. A record is the form's fields, and notes named "kept.…".

/** @typedef {{key: string, fields: URLSearchParams}} KeptRecord */
/**
 * A record is "open" while its page is, then "left". One that is "aside" comes back only when asked for.
 * @typedef {"open" | "left" | "aside"} KeptState
 */

/* exported keptWork */
const keptWork = (() => {
  const word = scriptWords();
  const list = document.getElementById("kept-work");
  const prefix = list?.dataset.prefix ?? "";
  const visit = `#${Date.now()}-${Math.random()}`;
  /** The forms of this page, by key, and how each takes a record back. @type {Map<string, (record: KeptRecord) => void>} */
  const forms = new Map();
  // The page stays until the next one has come, and an answer that arrives meanwhile must not store the work again.
  let givenUp = false;

  /** @param {ParentNode} root @param {string} selector */
  const part = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
  /** @param {KeptRecord} record @param {"at" | "state" | "page" | "title" | "excerpt"} name */
  const note = ({ fields }, name) => fields.get(`kept.${name}`) ?? "";
  /** @param {KeptRecord} record */
  const formOf = ({ key }) => key.split("#")[0];
  /** The broadcast or bot that a page is about. @param {string} path */
  const subjectOf = (path) => /^\/(bots|broadcasts)\/\d+/.exec(path)?.[0] ?? path;

  /** The viewer's records, newest first. @returns {KeptRecord[]} */
  function records() {
    return Object.keys(localStorage)
      .filter((key) => prefix && key.startsWith(prefix))
      .map((key) => ({ key, fields: new URLSearchParams(localStorage.getItem(key) ?? "") }))
      .sort((a, b) => Number(note(b, "at")) - Number(note(a, "at")));
  }
  const nearby = () => records().filter((record) => forms.has(formOf(record)) || subjectOf(note(record, "page")) === subjectOf(location.pathname));
  const own = () => records().filter(({ key }) => key.endsWith(visit));

  /** @param {KeptRecord} record @param {KeptState} state */
  function mark({ key, fields }, state) {
    fields.set("kept.state", state);
    localStorage.setItem(key, String(fields));
  }

  /** @param {KeptRecord} record */
  function remove({ key }) {
    localStorage.removeItem(key);
    draw();
  }

  /**
   * ask calls back if the person agrees.
   * @param {string} words @param {string} label @param {() => void} agreed @param {KeptRecord[]} about
   */
  function ask(words, label, agreed, about = []) {
    const dialog = /** @type {HTMLDialogElement} */ (part(document, "#kept-work-question"));
    part(dialog, "p").textContent = words;
    part(dialog, "ul").replaceChildren(...about.map((record) => {
      const item = document.createElement("li");
      item.append(Object.assign(document.createElement("a"), { href: note(record, "page"), textContent: note(record, "title") || word("untitled") }));
      return item;
    }));
    part(dialog, "[data-agree]").textContent = label;
    part(dialog, "[data-agree]").onclick = () => {
      dialog.close();
      agreed();
    };
    dialog.showModal();
  }

  /** @param {KeptRecord} record */
  function notice(record) {
    const drawn = /** @type {DocumentFragment} */ (/** @type {HTMLTemplateElement} */ (part(document, "#kept-work-notice")).content.cloneNode(true));
    const bring = forms.get(formOf(record));
    const when = note(record, "at") && new Date(Number(note(record, "at"))).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const holder = note(record, "state") === "open" ? "tab" : "browser";
    part(drawn, "[data-words]").textContent = bring
      ? word(when ? `${holder}HoldsOthersFrom` : `${holder}HoldsOthers`, when)
      : word(`${holder}Holds`, note(record, "title"));
    part(drawn, "[data-excerpt]").textContent = note(record, "excerpt");
    part(drawn, "[data-open]").setAttribute("href", note(record, "page"));
    part(drawn, "[data-bring]").onclick = () => bring?.(record);
    part(drawn, "[data-drop]").onclick = () => ask(word("discardQuestion"), word("discard"), () => remove(record), [record]);
    part(drawn, bring ? "[data-open]" : "[data-bring]").remove();
    return drawn;
  }

  /** The record that is on its way back into a form. @type {string | undefined} */
  let returning;
  function draw() {
    list?.replaceChildren(...nearby().filter(({ key }) => !key.endsWith(visit) && key !== returning).map(notice));
  }

  /**
   * open gives a form its record. The title finishes "unsaved changes to".
   * @param {string} formKey @param {string} title @param {(record: KeptRecord) => void} bring
   */
  function open(formKey, title, bring) {
    const key = formKey + visit;
    forms.set(formKey, bring);
    return {
      key,
      /** @param {URLSearchParams} fields @param {string} excerpt */
      keep(fields, excerpt) {
        if (givenUp) return;
        const notes = { at: String(Date.now()), state: "open", page: location.pathname, title, excerpt: excerpt.length > 160 ? `${excerpt.slice(0, 160)}…` : excerpt };
        for (const [name, value] of Object.entries(notes)) fields.set(`kept.${name}`, value);
        try {
          localStorage.setItem(key, String(fields));
          sessionStorage.setItem(formKey, key);
          onbeforeunload = null;
        } catch {
          // Storage is full, so leaving the page is what would lose the work.
          onbeforeunload = (event) => event.preventDefault();
        }
      },
      forget() {
        onbeforeunload = null;
        localStorage.removeItem(key);
      },
      giveUp() {
        givenUp = true;
        this.forget();
      },
      /** What this tab last worked on, so that nothing older takes the place of what it saved. A new tab gets what a closed page left. */
      due() {
        const last = sessionStorage.getItem(formKey);
        const waiting = records().filter((record) => formOf(record) === formKey && note(record, "state") !== "aside");
        return waiting.find((record) => (last ? record.key === last : note(record, "state") !== "open"));
      },
      /** Makes a record the one that is due. A tab that still works on it keeps it too. @param {KeptRecord} record */
      choose(record) {
        // This page's work is kept already, and a late answer would make it the one that is due again.
        givenUp = true;
        if (note(record, "state") === "aside") mark(record, "left");
        sessionStorage.setItem(formKey, record.key);
      },
      /**
       * takeOver removes a record once restore has put it into the form, unless another tab still works on it.
       * @param {KeptRecord} record @param {() => Promise<boolean>} restore
       */
      async takeOver(record, restore) {
        returning = record.key;
        const restored = await restore();
        returning = undefined;
        if (restored && note(record, "state") !== "open") localStorage.removeItem(record.key);
        draw();
      },
    };
  }

  /** @type {HTMLFormElement | undefined} */
  let agreedTo;
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const signsOut = form.matches("[data-forget-work]");
    const passesOver = list?.dataset.asksBefore?.split(" ").some((deed) => form.getAttribute("action") === `${subjectOf(location.pathname)}/${deed}`);
    const unsaved = signsOut ? records() : passesOver ? nearby() : [];
    if (unsaved.length && agreedTo !== form) {
      event.preventDefault();
      event.stopPropagation();
      const [words, label] = signsOut
        ? [word("signOutQuestion"), word("signOut")]
        : [word("goOnQuestion"), word("goOn")];
      return ask(words, label, () => {
        agreedTo = form;
        // A live page may have drawn the form anew meanwhile. This one still carries what was seen.
        if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
        form.requestSubmit(event.submitter);
        agreedTo = undefined;
      }, unsaved);
    }
    if (signsOut) {
      // Unsaved work must not outlive a sign-out on a shared computer.
      givenUp = true;
      onbeforeunload = null;
      unsaved.forEach(remove);
    }
    for (const record of records().filter((record) => formOf(record) === form.dataset.setsAside)) mark(record, "aside");
  }, true);

  document.addEventListener("input", () => (givenUp = false), true);
  addEventListener("pagehide", () => own().filter((record) => note(record, "state") === "open").forEach((record) => mark(record, "left")));
  addEventListener("pageshow", () => {
    own().forEach((record) => mark(record, "open"));
    draw();
  });
  addEventListener("storage", draw);

  return { prefix, records, open, ask, remove };
})();
