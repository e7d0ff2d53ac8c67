// The upload of a broadcast's sheet. The server keeps no file between its questions, so the
// form keeps its file input across redraws, and sends the file again with each answer.
(() => {
  const word = scriptWords();
  /** Looked up each time, since an answer draws the form anew. @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const input = () => /** @type {HTMLInputElement} */ (byId("sheet-file"));
  const bar = () => /** @type {HTMLProgressElement} */ (byId("sheet-progress"));
  /** @param {string} type @param {(event: CustomEvent) => void} listener */
  const onUpload = (type, listener) =>
    document.addEventListener(`htmx:${type}`, (event) => /** @type {Element} */ (event.target).id === "sheet-upload" && listener(/** @type {CustomEvent} */ (event)));

  /** @param {Event} event */
  const holdPage = (event) => event.preventDefault();

  // Answers and refusals are about one file.
  function forgetAnswers() {
    byId("sheet-answers").replaceChildren();
    byId("sheet-upload").querySelector("[data-refusal]")?.remove();
    byId("sheet-state").textContent = "";
  }

  document.addEventListener("change", ({ target }) => {
    if (target !== input()) return;
    forgetAnswers();
    // A browser shows a broken connection, not the server's refusal, when an upload is cut short.
    input().setCustomValidity((input().files?.[0]?.size ?? 0) > Number(input().dataset.maxBytes) ? word("tooLarge") : "");
  });

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !target.matches("[data-forget-answers]")) return;
    forgetAnswers();
    byId("sheet-submit").focus();
  });

  // Whoever is told of a bad line mends the file and presses the button again. A browser
  // will not send a file that has changed since it was chosen, and blames the connection.
  onUpload("confirm", async (event) => {
    event.preventDefault();
    try {
      await input().files?.[0]?.slice(0, 1).arrayBuffer();
    } catch {
      input().value = "";
      forgetAnswers();
      byId("sheet-state").textContent = word("changed");
      return input().focus();
    }
    event.detail.issueRequest(true);
  });

  /** @param {number} share How much of the file has left. */
  function showProgress(share) {
    bar().hidden = false;
    if (share < 1) bar().value = share;
    else bar().removeAttribute("value");
    // A screen reader says each change, so there are few.
    const words = share < 1 ? word("uploading", (Math.floor(share * 10) / 10).toLocaleString(undefined, { style: "percent" })) : word("reading");
    if (byId("sheet-state").textContent !== words) byId("sheet-state").textContent = words;
  }

  onUpload("beforeSend", ({ detail }) => {
    const xhr = /** @type {XMLHttpRequest} */ (detail.xhr), form = byId("sheet-upload"), state = byId("sheet-state"), progress = bar(), file = input();
    document.getElementById("flash")?.remove();
    // The answer would be about one file, and the next upload of another.
    [form.ariaBusy, file.inert] = ["true", true];
    showProgress(0);
    addEventListener("beforeunload", holdPage);
    xhr.upload.addEventListener("progress", ({ loaded, total }) => showProgress(loaded / total));
    // This comes before htmx follows the answer to the next page.
    xhr.addEventListener("readystatechange", () => removeEventListener("beforeunload", holdPage));
    xhr.addEventListener("loadend", () => {
      if (xhr.getResponseHeader("HX-Redirect")) return;
      [form.ariaBusy, file.inert, progress.hidden, state.textContent] = [null, false, true, ""];
    });
  });
})();
