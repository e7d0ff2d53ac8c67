// The inbox by keyboard. A key only presses the control that names it in aria-keyshortcuts, so all works without this.
(() => {
  /**
   * keyOf names a key press as aria-keyshortcuts does. On a layout without Latin letters, the key's position stands in.
   * @param {KeyboardEvent} event
   */
  function keyOf({ ctrlKey, metaKey, altKey, shiftKey, key, code }) {
    if (altKey) return null;
    if (ctrlKey || metaKey) return key === "Enter" ? `Control+${shiftKey ? "Shift+" : ""}Enter` : null;
    const latin = /^[ -~]+$/.test(key);
    if (key === "?" || (!latin && shiftKey && code === "Slash")) return "?";
    if (shiftKey) return null;
    return key === "Escape" ? key : (latin ? key : code.replace("Key", "")).toUpperCase();
  }

  /** @param {string} selector */
  const shown = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]).filter((element) => element.checkVisibility());

  /** step moves the focus through the open menu, or else the list. Enter then follows it. @param {number} by */
  function step(by) {
    const items = shown(document.querySelector(".desk details[open]") ? ".desk details[open] button" : ".desk-row");
    const focused = items.findIndex((item) => item === document.activeElement);
    const from = focused < 0 ? items.findIndex((item) => item.matches("[aria-current]")) : focused;
    items[from < 0 ? 0 : Math.max(0, Math.min(items.length - 1, from + by))]?.focus();
  }

  /** @param {HTMLElement} control */
  function press(control) {
    if (control instanceof HTMLTextAreaElement) {
      control.focus();
      control.setSelectionRange(control.value.length, control.value.length);
      return;
    }
    control.click();
    if (control.matches("summary")) control.parentElement?.querySelector("button")?.focus();
  }

  addEventListener("keydown", (event) => {
    // While an input method composes, Enter and Escape are its own. Safari tells so only by the key code.
    if (event.isComposing || event.keyCode === 229 || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const key = keyOf(event);
    const field = event.target instanceof HTMLElement && event.target.matches("input, select, textarea") ? event.target : null;
    const menu = /** @type {HTMLElement | null} */ (document.querySelector(".desk details[open] > summary"));
    const sends = key?.startsWith("Control+");
    if (!key || (field && key !== "Escape" && !sends) || (sends && field?.id !== "answer")) return;

    if (key === "J" || key === "K") {
      step(key === "J" ? 1 : -1);
    } else if (event.repeat) {
      // A key that is held down must not act on the page that it has brought.
    } else if (key === "Escape" && field) {
      field.blur();
    } else if (key === "Escape" && menu) {
      menu.click();
      menu.focus();
    } else {
      const [control] = shown(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
      if (!control) return;
      event.preventDefault();
      press(control);
    }
  });
})();
