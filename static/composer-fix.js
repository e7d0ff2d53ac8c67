// Applies the fixes that the server offers, as edits that can be undone.
/* global composer */
(() => {
  /** @typedef {{field: string, at: number, found: string, meant: string}} Fix */

  /** A fix whose words have moved since the check is passed over. @param {string} text @param {Fix[]} fixes */
  const mended = (text, fixes) => fixes
    .toSorted((a, b) => b.at - a.at)
    .reduce((text, { at, found, meant }) => (text.startsWith(found, at) ? text.slice(0, at) + meant + text.slice(at + found.length) : text), text);

  document.addEventListener("click", ({ target }) => {
    const offered = /** @type {HTMLElement} */ (target).dataset.fixes;
    if (!offered) return;
    /** @type {Fix[]} */
    const fixes = JSON.parse(offered);
    for (const name of new Set(fixes.map(({ field }) => field))) {
      const input = /** @type {HTMLInputElement | undefined} */ (document.getElementsByName(name)[0]);
      if (!input) continue;
      const text = mended(input.value, fixes.filter(({ field }) => field === name));
      if (input.id === "text") {
        composer.editor().replace(text);
      } else {
        input.focus();
        input.select();
        // Unlike setting the value, this can be undone.
        document.execCommand("insertText", false, text);
      }
    }
  });
})();
