// Adds and removes the rules of an audience, fills their values from lists, and shows each rule's count.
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

  function hintValues() {
    for (const rule of document.querySelectorAll(".audience-rule")) {
      const optional = rule.querySelector("select")?.value === "attribute";
      rule.querySelector('[name$=".values"]')?.setAttribute("placeholder", optional ? word("anyValue") : word("values"));
    }
  }
  document.addEventListener("DOMContentLoaded", hintValues);

  on("click", (target, event) => {
    // The second click of two would land on the rule that has moved into the first one's place.
    if (event instanceof MouseEvent && event.detail > 1) return;
    const rules = target.closest("[data-rules]");
    const template = rules?.querySelector("template");
    if (!rules || !template) return;
    if (target.closest("[data-add-rule]")) {
      template.before(template.content.cloneNode(true));
      const added = /** @type {HTMLElement} */ (template.previousElementSibling);
      htmx.process(added);
      added.querySelector("select")?.focus();
      recount(rules);
    } else if (target.closest("[data-remove-rule]")) {
      target.closest(".audience-rule")?.remove();
      /** @type {HTMLElement} */ (rules.querySelector("[data-add-rule]")).focus();
      recount(rules);
    }
  });

  /** @param {HTMLSelectElement} list */
  function addChosenValue(list) {
    const values = list.closest("[data-values]")?.querySelector("input");
    if (!values || !list.value) return;
    const typed = values.value.replace(/[\s,;]+$/, "");
    if (!`, ${typed}, `.includes(`, ${list.value}, `)) values.value = typed ? `${typed}, ${list.value}` : list.value;
    list.value = "";
  }

  on("input", (target) => {
    if (target instanceof HTMLSelectElement && target.matches("[data-choices]")) addChosenValue(target);
    if (target.matches('[name$=".kind"], [name$=".attribute"]')) {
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
