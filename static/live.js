// Keeps htmx's background requests from failing in silence, and from getting in the user's way.
(() => {
  const word = scriptWords();
  const on = (type, listener) => document.addEventListener(type, listener);
  const trouble = document.getElementById("trouble");
  let failedPath;

  function report(path, message, needsSignIn) {
    failedPath = path;
    const text = trouble.querySelector("span");
    if (text.textContent !== message) text.textContent = message;
    trouble.querySelector("a").hidden = !needsSignIn;
    trouble.hidden = false;
  }
  trouble.querySelector("button").addEventListener("click", () => (trouble.hidden = true));

  for (const type of ["htmx:sendError", "htmx:timeout"]) {
    on(type, ({ detail }) =>
      report(detail.pathInfo.requestPath, word("unreachable")));
  }

  on("htmx:beforeOnLoad", ({ detail: { xhr, pathInfo } }) => {
    const type = xhr.getResponseHeader("Content-Type") ?? "";
    if (xhr.status >= 400 && xhr.getResponseHeader("HX-Reswap") === "none") {
      report(pathInfo.requestPath, xhr.responseText, xhr.status === 401);
    } else if (xhr.status >= 400 && !([409, 422].includes(xhr.status) && type.startsWith("text/html"))) {
      report(pathInfo.requestPath, word("badAnswer", xhr.status));
    } else if (pathInfo.requestPath === failedPath) {
      trouble.hidden = true;
    }
  });

  // What a page loads by itself has no button to try again with, so it asks again when a busy server says.
  on("htmx:afterRequest", ({ detail: { xhr, requestConfig: { elt, verb, path } } }) => {
    const seconds = Number(xhr.getResponseHeader("Retry-After"));
    if (!seconds || !elt.matches('[hx-trigger^="load"]')) return;
    setTimeout(() => elt.isConnected && htmx.ajax(verb, path, { source: elt }), seconds * 1000);
  });

  const isLive = (element) => element.matches("[data-live]");
  const folds = (region) => [...region.querySelectorAll("details")];
  const kept = new Map();

  function inUse(region) {
    const selection = getSelection();
    return (
      region.querySelector("dialog[open], :is(input, select, textarea):focus, :active, form[aria-busy]") ||
      (!selection.isCollapsed && region.contains(selection.anchorNode))
    );
  }

  on("htmx:beforeRequest", (event) => {
    if (isLive(event.target) && document.hidden) event.preventDefault();
  });

  on("htmx:beforeSwap", ({ detail }) => {
    const region = detail.target;
    if (!isLive(region) || detail.requestConfig.elt !== region) return;
    if (inUse(region)) detail.shouldSwap = false;
    kept.set(region.id, folds(region).map((fold) => fold.open));
  });

  on("htmx:afterSwap", ({ target: region }) => {
    const open = kept.get(region.id);
    if (!kept.delete(region.id)) return;
    folds(region).forEach((fold, i) => (fold.open = open[i] ?? fold.open));
  });
})();
