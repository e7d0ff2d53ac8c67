// Adding or removing a button can be undone, until something is typed into the buttons.
/* global composer */
(() => {
  const buttons = () => /** @type {HTMLElement} */ (document.getElementById("composer-buttons"));
  /** The buttons as they were before each change, with what had been typed into them. @type {HTMLElement[]} */
  let earlier = [];

  /** @param {HTMLElement[]} parts */
  function remember(parts) {
    earlier = parts;
    /** @type {HTMLElement} */ (document.getElementById("undo-buttons")).hidden = !earlier.length;
  }

  function undo() {
    const before = earlier.at(-1);
    if (!before || buttons().inert) return;
    buttons().replaceWith(before);
    htmx.process(before);
    remember(earlier.slice(0, -1));
    document.getElementById("add-row")?.focus();
    composer.edited();
  }

  composer.onHtmx("beforeSwap", ({ target, xhr }) => {
    if (!target.matches("#composer-buttons, #composer-variant")) return;
    xhr.addEventListener("loadend", () => target.isConnected || remember(target.id === "composer-buttons" ? [...earlier, target] : []));
  });
  document.addEventListener("input", ({ target }) => buttons().contains(/** @type {Node} */ (target)) && remember([]));
  document.addEventListener("click", ({ target }) => /** @type {HTMLElement} */ (target).closest("#undo-buttons") && undo());
  document.addEventListener("keydown", (event) => {
    // The text has a history of its own.
    const target = /** @type {HTMLElement} */ (event.target);
    if (!earlier.length || shortcutOf(event) !== "Control+Z" || !(target === document.body || buttons().contains(target))) return;
    event.preventDefault();
    undo();
  });
})();
