// Keeps a click from landing on another action than the one aimed at: after a
// redraw, in a dialog that has just opened, or on the page that the first click
// of two has brought. It runs before the first paint, since that click is on its way.
(() => {
  const controls = "a, button, summary";
  // Nobody sees a change and holds back a click in less time than this.
  const reactionMs = 500;
  const doubleClickMs = 800;
  const slowPageMs = 30_000;
  const restingHandPx = 4;
  const lastPostKey = "sluice-last-post";

  /** @typedef {{ element: Element, action: string }} Control */
  /** @typedef {{ x: number, y: number, control: Control | null }} Aim */
  /** @typedef {{ x: number, y: number, at: number }} Click */

  /** @type {Aim | null} Where the pointer last came to, and what was there then. */
  let aim = null;
  /** @type {Click | null} */
  let lastClick = null;
  /** @type {{ at: number, places: { box: DOMRect, control: Control }[] }} The page before its last redraw. */
  let before = { at: -Infinity, places: [] };
  /** @type {{ region: string, action: string, twin: number } | null} What had the focus in a region that is being redrawn. */
  let focused = null;

  /**
   * actionOf is the same for a control and its redrawn self, and differs for another deed or row.
   * @param {Element} element
   */
  function actionOf(element) {
    const parts = ["href", "hx-post", "data-open-dialog", "name", "value"].map((name) => element.getAttribute(name));
    const form = element instanceof HTMLButtonElement ? element.form : null;
    // A bare button says what it acts on in hidden fields. Beside typed ones, those change with every save.
    const bare = form && !form.querySelector("input:not([type=hidden]), select, textarea");
    // The key against a double post is new at each redraw.
    const hidden = bare ? [...new FormData(form)].filter(([name]) => name !== "once") : [];
    return JSON.stringify([element.textContent?.trim(), parts, form?.getAttribute("action"), hidden]);
  }

  /**
   * @param {Element} element
   * @returns {Control}
   */
  const control = (element) => ({ element, action: actionOf(element) });

  /** @param {Event} event */
  function controlOf({ target }) {
    const element = target instanceof Element ? target.closest(controls) : null;
    return element && control(element);
  }

  /** @param {Element} element */
  const changesSomething = (element) =>
    element.hasAttribute("hx-post") ||
    (element instanceof HTMLButtonElement && element.type === "submit" && element.form?.getAttribute("method") === "post");

  /** @param {MouseEvent} event */
  const rests = (event) => aim !== null && Math.hypot(event.pageX - aim.x, event.pageY - aim.y) <= restingHandPx;

  /** @param {MouseEvent} event */
  function takeAim(event) {
    aim = { x: event.pageX, y: event.pageY, control: controlOf(event) };
  }

  /**
   * aimedAt returns what the person may have meant by a click.
   * @param {MouseEvent} event
   */
  function aimedAt(event) {
    const { clientX: x, clientY: y } = event;
    const justRedrawn = performance.now() - before.at < reactionMs;
    const replaced = justRedrawn && before.places.find(({ box }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    return [rests(event) ? aim?.control : null, replaced ? replaced.control : null];
  }

  function sayIgnored() {
    const notice = document.getElementById("ignored-click");
    if (!notice) return;
    notice.hidden = false;
    setTimeout(() => (notice.hidden = true), 5000);
  }

  /** @param {MouseEvent} event */
  function judgeClick(event) {
    // A key or a script names its target; only a pointer can miss.
    if (event.detail === 0) return;
    const hit = controlOf(event);
    const missed = hit && changesSomething(hit.element) &&
      aimedAt(event).some((meant) => meant && meant.element !== hit.element && meant.action !== hit.action);
    takeAim(event);
    lastClick = { x: event.clientX, y: event.clientY, at: Date.now() };
    if (!missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    sayIgnored();
  }

  addEventListener("click", judgeClick, true);
  addEventListener("pointermove", (event) => rests(event) || takeAim(event), true);
  addEventListener("keydown", () => (aim = lastClick = null), true);
  addEventListener("scroll", () => (before.places = []), true);

  document.addEventListener("htmx:beforeSwap", ({ target: region }) => {
    if (!(region instanceof Element)) return;
    // Of two redraws in quick succession, the person has seen neither.
    if (performance.now() - before.at >= reactionMs) {
      const shown = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(controls)];
      before = { at: performance.now(), places: shown.map((element) => ({ box: element.getBoundingClientRect(), control: control(element) })) };
    }
    const active = document.activeElement;
    focused = null;
    if (region.matches("[data-live]") && active && region.contains(active)) {
      const action = actionOf(active);
      focused = { region: region.id, action, twin: twins(region, action).indexOf(active) };
    }
  });

  /**
   * @param {Element} region
   * @param {string} action
   */
  const twins = (region, action) => [...region.querySelectorAll(`${controls}, [tabindex]`)].filter((element) => actionOf(element) === action);

  // The focus goes to the same action or, if that has gone, to the region, where Enter does nothing.
  // The window hears of a redraw last, when the folds that were open are open again.
  addEventListener("htmx:afterSwap", ({ target: region }) => {
    if (!(region instanceof HTMLElement) || region.id !== focused?.region) return;
    const same = twins(region, focused.action)[focused.twin];
    if (!same) region.tabIndex = -1;
    (same instanceof HTMLElement ? same : region).focus({ preventScroll: true });
  });

  // The next page covers the spot of the click for a moment, so that a second one does nothing.
  addEventListener("submit", () => lastClick && sessionStorage.setItem(lastPostKey, JSON.stringify(lastClick)), true);

  /** @type {Click | null} */
  const posted = JSON.parse(sessionStorage.getItem(lastPostKey) ?? "null");
  sessionStorage.removeItem(lastPostKey);
  if (posted && Date.now() - posted.at < slowPageMs) {
    const root = document.documentElement;
    root.style.setProperty("--clicked-x", `${posted.x}px`);
    root.style.setProperty("--clicked-y", `${posted.y}px`);
    root.classList.add("just-clicked");
    addEventListener("DOMContentLoaded", () =>
      setTimeout(() => root.classList.remove("just-clicked"), Math.max(reactionMs, posted.at + doubleClickMs - Date.now())));
  }
})();
