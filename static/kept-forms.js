// Keeps what is typed into a long form, which asks for it with data-keeps-work, until it is saved.
// Only the changed fields are kept, and they are offered, not put back: a setting must not change unnoticed.
// A form that changes no setting, such as an answer, asks with data-puts-back to have them put back.
/* global keptWork */
document.addEventListener("DOMContentLoaded", () => {
  /** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
  const sentKey = "sluice-sent-work";

  // A save that worked redirects to a page of the console. Refusals, faults and an expired sign-in do not.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (arrival?.redirectCount && keptWork.prefix) localStorage.removeItem(sessionStorage.getItem(sentKey) ?? "");
  sessionStorage.removeItem(sentKey);

  /**
   * Fields such as include.kind and include.values are lists in step, and are kept together.
   * Each translation is kept alone, or bringing one back would empty a language that someone has added since.
   * @param {string} name
   */
  const groupOf = (name) => (name.includes("_translations.") && !name.startsWith("drawn.") ? name : name.split(".")[0]);

  /** @param {HTMLFormElement} form */
  const controls = (form) => /** @type {Control[]} */ ([...form.querySelectorAll("input[name], select[name], textarea[name]")])
    .filter(({ name, type }) => type !== "password" && !["seen", "once", "drawn"].includes(groupOf(name)));

  /** @param {Control} control @returns {control is HTMLInputElement} */
  const isBox = (control) => control.type === "checkbox" || control.type === "radio";

  /** @param {HTMLFormElement} form */
  const read = (form) => new URLSearchParams(controls(form).filter((c) => !isBox(c) || c.checked).map(({ name, value }) => [name, value]));

  /** @param {URLSearchParams} fields @param {string[]} groups */
  const only = (fields, groups) => new URLSearchParams([...fields].filter(([name]) => groups.includes(groupOf(name))));

  /** @param {HTMLFormElement} form @param {URLSearchParams} fields @param {string[]} groups */
  function fill(form, fields, groups) {
    for (const rules of form.querySelectorAll("[data-rules]")) {
      const side = rules.getAttribute("data-rules") ?? "";
      if (!groups.includes(side)) continue;
      rules.querySelectorAll(".audience-rule").forEach((rule) => rule.remove());
      fields.getAll(`${side}.kind`).forEach(() => /** @type {HTMLElement} */ (rules.querySelector("[data-add-rule]")).click());
    }
    const all = controls(form).filter(({ name }) => groups.includes(groupOf(name)));
    for (const control of all) {
      const values = fields.getAll(control.name);
      if (isBox(control)) control.checked = values.includes(control.value);
      else control.value = values[all.filter(({ name }) => name === control.name).indexOf(control)] ?? "";
      for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(control);
    }
  }

  /** @param {HTMLFormElement} form */
  function watch(form) {
    const drawn = read(form);
    /** The groups that were unsaved already when a refused form was drawn. @type {string[]} */
    let carried = [];
    const work = keptWork.open(keptWork.prefix + form.getAttribute("action"), form.dataset.keepsWork ?? "", (record) => {
      fill(form, record.fields, record.fields.getAll("kept.group"));
      form.dispatchEvent(new Event("input", { bubbles: true }));
      keptWork.remove(record);
    });

    function keep() {
      const now = read(form);
      const differs = (/** @type {string} */ group) => String(only(now, [group])) !== String(only(drawn, [group]));
      const groups = [...new Set([...now.keys(), ...drawn.keys()].map(groupOf))].filter((group) => carried.includes(group) || differs(group));
      if (!groups.length) return work.forget();
      const changed = only(now, groups);
      const excerpt = [...form.querySelectorAll("textarea")].find(({ name }) => groups.includes(name))?.value ?? "";
      for (const group of groups) changed.append("kept.group", group);
      work.keep(changed, excerpt);
    }
    // The page's own scripts may still change a field when it is typed into.
    addEventListener("input", ({ target }) => form.contains(/** @type {Node} */ (target)) && keep());
    form.addEventListener("submit", () => sessionStorage.setItem(sentKey, work.key));

    const due = work.due(), groups = due?.fields.getAll("kept.group") ?? [];
    if (!due) return;
    if (String(only(due.fields, groups)) === String(only(drawn, groups))) {
      // Work that the form shows already was saved, or came back with a refusal.
      if (document.querySelector("[data-refusal]")) carried = groups;
      keep();
      keptWork.remove(due);
    } else if (form.matches("[data-puts-back]") && !form.querySelector("textarea")?.value) {
      work.takeOver(due, async () => {
        fill(form, due.fields, groups);
        keep();
        return true;
      });
    }
  }

  for (const form of document.forms) if (form.dataset.keepsWork) watch(form);
});
