// Pages a bubble through the rows of a sheet. The field with the line is never drawn again, so it keeps
// the focus and what is typed. The bubble follows it, and says which lines come before and after.
(() => {
  const line = () => /** @type {HTMLInputElement | null} */ (document.getElementById("sheet-line"));
  const shown = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-row]"))?.dataset;
  /** @param {string} step */
  const button = (step) => document.querySelector(`[data-row-step=${step}]`);
  /** @type {string[]} Steps that wait for the row before them, so that no quick press is lost. */
  const waiting = [];
  let underWay = false;

  /** @param {string} step */
  function take(step) {
    const field = line(), to = shown()?.[step];
    if (!field || !to) return void (waiting.length = 0);
    field.value = to;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    underWay = true;
  }

  /** @param {string} step */
  const ask = (step) => (underWay ? waiting.push(step) : take(step));

  function follow() {
    const field = line(), row = shown();
    if (!field || !row) return;
    // An answer to an earlier request says nothing of the line that is now asked for.
    if (row.asked !== field.value) return;
    field.placeholder = field.value ? "" : (row.row ?? "");
    // A disabled button would drop the focus.
    for (const step of ["previous", "next"]) button(step)?.setAttribute("aria-disabled", String(!row[step]));
    underWay = false;
    const step = waiting.shift();
    if (step) take(step);
  }

  document.addEventListener("click", ({ target }) => {
    const step = target instanceof Element && target.closest("[data-row-step]")?.getAttribute("data-row-step");
    if (step) ask(step);
  });

  document.addEventListener("keydown", (event) => {
    const step = { ArrowUp: "next", ArrowDown: "previous" }[event.key];
    if (!step || event.target !== line()) return;
    event.preventDefault();
    ask(step);
  });

  // After a request that failed, the next press must ask again.
  document.addEventListener("htmx:afterRequest", (event) => {
    if (/** @type {CustomEvent} */ (event).detail.successful) return;
    underWay = false;
    waiting.length = 0;
  });
  document.addEventListener("htmx:afterSettle", follow);
  follow();
})();
