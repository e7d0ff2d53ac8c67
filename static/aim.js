// Keeps a click from landing on another action than the one aimed at: after a
// redraw, in a dialog that has just opened, or on the page that the first click
// of two has brought. It runs before the first paint, since that click is on its way.
(() => {
  const controls = "a, button, summary";
  // Nobody sees a change and holds back a click in less time than this.
  const reactionMs = 500;
  const doubleClickMs = 800;
  // A page that is asked for later than this was not brought by the click.
  const leavingMs = 3000;
  // A second click lands this near the first. A finger is less exact than a mouse.
  const mouseReachPx = 4;
  const fingerReachPx = 16;
  const lastClickKey = "sluice-last-click";
  const root = document.documentElement;

  /** @typedef {{ element: Element, action: string }} Control */
  /** @typedef {{ x: number, y: number, scrolled: number, control: Control | null }} Aim */
  /** @typedef {{ x: number, y: number, reach: number, at: number, action: string }} Click */
  /** @typedef {{ at: number, steps: number, places: { box: DOMRect, control: Control }[] }} Redraw */

  /** @type {Aim | null} Where the pointer rests, and what the person saw there. */
  let aim = null;
  /** @type {Redraw | null} Where the controls were before the last redraw, and the pointer's steps since. */
  let redraw = null;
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

  /** @param {EventTarget | null | undefined} target */
  function controlOf(target) {
    const element = target instanceof Element ? target.closest(controls) : null;
    return element && control(element);
  }

  /** @param {Element} element */
  const changesSomething = (element) =>
    element.hasAttribute("hx-post") ||
    (element instanceof HTMLButtonElement && element.type === "submit" && element.form?.getAttribute("method") === "post");

  /**
   * @param {Control | null} hit
   * @param {string} meant The action that was aimed at.
   */
  const misses = (hit, meant) => hit !== null && changesSomething(hit.element) && hit.action !== meant;

  /** @param {MouseEvent} event */
  const byFinger = (event) => "pointerType" in event && event.pointerType === "touch";

  /** @param {MouseEvent} event */
  const reachOf = (event) => (byFinger(event) ? fingerReachPx : mouseReachPx);

  /** @param {MouseEvent} event */
  const rests = (event) => aim?.scrolled === scrollY && Math.hypot(event.clientX - aim.x, event.clientY - aim.y) <= reachOf(event);

  /** @param {{ x: number, y: number }} spot */
  function takeAim({ x, y }) {
    aim = { x, y, scrolled: scrollY, control: controlOf(document.elementFromPoint(x, y)) };
    return aim;
  }

  /** @returns {Redraw | null} The last redraw, while nobody can have seen it yet. */
  const unseenRedraw = () => (redraw && performance.now() - redraw.at < reactionMs ? redraw : null);

  /**
   * aimedAt returns what the person may have meant by a click.
   * @param {MouseEvent} event
   */
  function aimedAt(event) {
    const { x, y } = event;
    const unseen = unseenRedraw();
    // A hand sets out before a redraw and arrives after it. A program looks first, and is there in a step or two.
    const places = unseen && (unseen.steps > 2 || byFinger(event)) ? unseen.places : [];
    const replaced = places.find(({ box }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    return [rests(event) ? aim?.control : null, replaced?.control];
  }

  function sayIgnored() {
    const notice = document.getElementById("ignored-click");
    if (!notice) return;
    notice.hidden = false;
    setTimeout(() => (notice.hidden = true), 5000);
  }

  // Whoever types, or names a button by a script, knows what is on the page.
  function forgetAim() {
    aim = redraw = null;
    uncover();
    sessionStorage.removeItem(lastClickKey);
  }

  /** @param {MouseEvent} event */
  function judgeClick(event) {
    if (event.detail === 0) return forgetAim();
    if (event.target === root && root.classList.contains("just-clicked")) return sayIgnored();
    const hit = controlOf(event.target);
    const missed = aimedAt(event).some((meant) => meant && meant.element !== hit?.element && misses(hit, meant.action));
    forgetAim();
    // Once the time for a second click is over, the person has seen what this one brought.
    const taken = takeAim(event);
    setTimeout(() => aim === taken && takeAim(taken), doubleClickMs);
    if (missed) {
      event.preventDefault();
      event.stopImmediatePropagation();
      sayIgnored();
    } else if (hit) {
      /** @type {Click} */
      const click = { x: event.x, y: event.y, reach: reachOf(event), at: Date.now(), action: hit.action };
      sessionStorage.setItem(lastClickKey, JSON.stringify(click));
    }
  }

  /** @param {PointerEvent} event */
  function followPointer(event) {
    if (rests(event)) return;
    takeAim(event);
    if (redraw) redraw.steps++;
  }

  addEventListener("click", judgeClick, true);
  addEventListener("pointermove", followPointer, true);
  addEventListener("keydown", forgetAim, true);
  addEventListener("input", forgetAim, true);
  addEventListener("scroll", () => {
    redraw = null;
    if (aim) takeAim(aim);
  }, true);

  document.addEventListener("htmx:beforeSwap", ({ target: region }) => {
    if (!(region instanceof Element)) return;
    // Of two redraws in quick succession, the person has seen neither.
    if (!unseenRedraw()) {
      const shown = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(controls)].filter((element) => element.checkVisibility());
      redraw = { at: performance.now(), steps: 0, places: shown.map((element) => ({ box: element.getBoundingClientRect(), control: control(element) })) };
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

  function uncover() {
    root.classList.remove("just-clicked");
  }

  /**
   * cover keeps the second click of two off another action on the page that the first has brought.
   * A cover, unlike an ignored click, makes a program that drives the browser wait.
   * @param {Click} click
   */
  function cover({ x, y, reach, at, action }) {
    for (const [name, px] of Object.entries({ x, y, reach })) root.style.setProperty(`--clicked-${name}`, `${px}px`);
    root.classList.add("just-clicked");
    addEventListener("DOMContentLoaded", () => {
      const beneath = document.elementsFromPoint(x, y).find((element) => element !== root);
      if (misses(controlOf(beneath), action)) setTimeout(uncover, Math.max(reactionMs, at + doubleClickMs - Date.now()));
      else uncover();
    });
  }

  /** @type {Click | null} */
  const lastClick = JSON.parse(sessionStorage.getItem(lastClickKey) ?? "null");
  sessionStorage.removeItem(lastClickKey);
  // The time origin is when this page was asked for, however long it then took.
  if (lastClick && performance.timeOrigin - lastClick.at < leavingMs) cover(lastClick);
})();
