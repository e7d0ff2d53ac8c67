// Finds what is wrong with the page on show. screens_test.go loads it after axe-core.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const sketch = (element) => element.outerHTML.slice(0, 160);

  // A live part that changed under axe would be judged half drawn.
  for (const type of ["htmx:beforeRequest", "htmx:beforeSwap"]) document.addEventListener(type, (event) => event.preventDefault());

  function markupFaults() {
    const faults = all("x-hostile, [data-hostile]").map((element) => `text became markup: ${sketch(element.parentElement)}`);
    const shown = document.body.cloneNode(true);
    // A message's source is HTML, so its entities are rightly on show.
    all("textarea, .changes", shown).forEach((source) => source.remove());
    if (shown.textContent.includes("&lt;x-hostile")) faults.push("text was escaped twice");
    // templ drops the space between a line of text and the component on the next.
    const glued = all("time").filter((time) => /\w$/.test(time.previousSibling?.nodeValue ?? ""));
    return [...faults, ...glued.map((time) => `no space before a time: ${sketch(time.parentElement)}`)];
  }

  // Of the boxes that are too narrow for their content, the last is the innermost.
  function overflowFaults(root) {
    const page = document.documentElement;
    const boxes = [root, ...all(".card, .notice, .table-responsive", root)].filter((box) => box.checkVisibility());
    return [page, ...boxes]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .slice(-1)
      .map((box) => {
        const edge = box.getBoundingClientRect().right;
        const culprit = all("*", box).findLast((e) => e.checkVisibility() && !e.closest("thead, .tabs, .visually-hidden") &&
          (e.getBoundingClientRect().right > edge || (e.clientWidth && e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX === "visible")));
        return `${box.scrollWidth}px of content in ${box.clientWidth}px: ${sketch(culprit ?? box)}`;
      });
  }

  // The markup is the same in every look, so the dark one repeats only the rules that colour or width can break.
  const rulesOfLook = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "button-name", "link-name"];

  async function axeFaults(root, theme) {
    const options = { resultTypes: ["violations"], preload: false, selectors: false };
    if (theme === "dark") options.runOnly = rulesOfLook;
    const { violations } = await axe.run(root, options);
    return violations.map(({ id, nodes }) => `axe ${id} (${nodes.length}): ${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
  }

  function settle() {
    for (const animation of document.getAnimations()) {
      if (animation instanceof CSSTransition) animation.finish();
    }
  }

  // A list repeats a dialog in each row, and many pages share one: each kind is opened once per theme.
  function isNew(dialog, theme) {
    const kind = `${theme}:${dialog.querySelector("form")?.getAttribute("action")?.replace(/\d+/g, "") ?? dialog.id}`;
    const seen = sessionStorage.getItem(kind);
    sessionStorage.setItem(kind, "seen");
    return !seen;
  }

  window.inspect = async (theme) => {
    document.documentElement.dataset.bsTheme = theme;
    settle();
    const faults = [...markupFaults(), ...overflowFaults(document.body), ...(await axeFaults(document, theme))];
    for (const dialog of all("dialog:not([open])").filter((dialog) => isNew(dialog, theme))) {
      const menu = dialog.closest("details:not([open])");
      menu?.toggleAttribute("open");
      dialog.showModal();
      settle();
      faults.push(...[...overflowFaults(dialog), ...(await axeFaults(dialog, theme))].map((fault) => `in dialog #${dialog.id}: ${fault}`));
      dialog.close();
      menu?.toggleAttribute("open");
    }
    return faults;
  };

  // Follows every link of the pages that the viewer may open, and returns each address's status.
  window.followLinks = async (pages) => {
    const links = new Set();
    for (const page of pages) {
      const answer = await fetch(page);
      if (answer.status === 403) continue;
      const parsed = new DOMParser().parseFromString(await answer.text(), "text/html");
      all("a[href^='/']", parsed).forEach((link) => links.add(link.getAttribute("href")));
    }
    const statuses = {};
    const kinds = new Map([...links].map((link) => [link.replace(/\d{4,}/g, ""), link]));
    for (const link of kinds.values()) statuses[link] = (await fetch(link)).status;
    return statuses;
  };
})();
