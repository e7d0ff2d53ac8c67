// Looks after an import's upload.
(() => {
  const word = scriptWords();
  const on = (type, listener) => document.addEventListener(type, listener);

  // A browser shows a broken connection, not the server's refusal, when an upload is cut short.
  on("change", ({ target }) => {
    if (!target.dataset.maxBytes) return;
    target.setCustomValidity(target.files[0]?.size > Number(target.dataset.maxBytes) ? word("tooLarge") : "");
  });
  on("submit", ({ target }) => target.querySelector("[data-uploading]")?.removeAttribute("hidden"));
})();
