// Adds, groups and removes the rules of an audience, fills their values from lists, and shows each rule's count.
(() => {
  const word = scriptWords();
  /**
   * @param {string} type
   * @param {(target: Element, event: Event) => void} listener
   */
  const on = (type, listener) =>
    document.addEventListener(type, (event) => {
      if (event.target instanceof Element) listener(event.target, event);
    });

  /** @param {Element} element */
  const recount = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

  /** @param {Element | null | undefined} rule @param {string} name */
  const control = (rule, name) => /** @type {HTMLInputElement | null | undefined} */ (rule?.querySelector(`[name$=".${name}"]`));

  function hintValues() {
    for (const rule of document.querySelectorAll(".audience-rule")) {
      const kind = control(rule, "kind")?.value;
      let hint = kind === "answered" ? word("anyAnswer") : word("values");
      if (kind === "attribute") hint = control(rule, "compare")?.value ? word("text") : word("anyValue");
      control(rule, "values")?.setAttribute("placeholder", hint);
    }
  }

  /** Adds an empty rule after the others or, in the same group, after one. @param {HTMLTemplateElement} template @param {Element | null} alternativeTo */
  function addRule(template, alternativeTo) {
    const added = /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild);
    if (alternativeTo) {
      control(added, "or")?.setAttribute("value", "or");
      alternativeTo.after(added);
    } else {
      template.before(added);
    }
    htmx.process(added);
    control(added, "kind")?.focus();
  }

  /** @param {Element} rule */
  function removeRule(rule) {
    // The rest of its group must not join the group above.
    if (!control(rule, "or")?.value) control(rule.nextElementSibling, "or")?.setAttribute("value", "");
    rule.remove();
  }
  document.addEventListener("DOMContentLoaded", hintValues);

  on("click", (target, event) => {
    // The second click of two would land on the rule that has moved into the first one's place.
    if (event instanceof MouseEvent && event.detail > 1) return;
    const rules = target.closest("[data-rules]");
    const template = rules?.querySelector("template");
    if (!rules || !template) return;
    const rule = target.closest(".audience-rule");
    if (target.closest("[data-add-rule], [data-add-alternative]")) {
      addRule(template, rule);
      recount(rules);
    } else if (rule && target.closest("[data-remove-rule]")) {
      removeRule(rule);
      /** @type {HTMLElement} */ (rules.querySelector("[data-add-rule]")).focus();
      recount(rules);
    }
  });

  /** @param {HTMLSelectElement} list */
  function addChosenValue(list) {
    const values = /** @type {HTMLInputElement | null | undefined} */ (list.closest("[data-values]")?.querySelector('[name$=".values"], [name$=".languages"]'));
    if (!values || !list.value) return;
    const typed = values.value.replace(/[\s,;]+$/, "");
    if (!`, ${typed}, `.includes(`, ${list.value}, `)) values.value = typed ? `${typed}, ${list.value}` : list.value;
    list.value = "";
  }

  on("input", (target) => {
    if (target instanceof HTMLSelectElement && target.matches("[data-choices]")) addChosenValue(target);
    if (target.matches('[name$=".kind"], [name$=".attribute"], [name$=".broadcast_id"]')) {
      target.closest(".audience-rule")?.querySelector("[data-choices]")?.dispatchEvent(new Event("rule-changed"));
    }
    // A count belongs to the rule as it was.
    target.closest(".audience-rule")?.querySelector("output")?.replaceChildren();
    hintValues();
  });

  /** @param {Element} estimate */
  function showRuleCounts(estimate) {
    for (const side of ["include", "exclude"]) {
      const counts = estimate.querySelectorAll(`[data-rule-count=${side}]`);
      const outputs = document.querySelectorAll(`[data-rules=${side}] output`);
      // A rule was added or removed meanwhile, and another count is on its way.
      const stale = counts.length !== outputs.length;
      outputs.forEach((output, i) => output.replaceChildren(...(stale ? [] : counts[i].childNodes)));
    }
  }

  on("htmx:afterSwap", (target) => {
    if (target.id === "audience-count") showRuleCounts(target);
    if (target.id === "audience-fields") recount(target);
  });
})();
