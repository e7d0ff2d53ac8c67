// The attachments of the Write step. Only their rows ever change, so typing goes on
// undisturbed, and requests wait their turn, so files keep the order they came in.

/** @type {(files: Iterable<File>) => void} */
const attachFiles = (() => {
  const word = scriptWords();
  /** Looked up each time, since a save may draw the form anew. @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const kind = () => /** @type {HTMLSelectElement} */ (byId("kind"));
  const attached = () => [...byId("composer-files").querySelectorAll("input")].filter((input) => input.name === "media");
  const changed = () => byId("media-changed").dispatchEvent(new Event("input", { bubbles: true }));

  let turn = Promise.resolve(), waiting = 0;
  /** @type {string | undefined} The id of a save button that was pressed meanwhile. */
  let saveAfter;

  function showProgress() {
    byId("composer-media").ariaBusy = waiting ? "true" : null;
    const progress = waiting > 1 ? word("uploadingMany", waiting) : word("uploading");
    byId("upload-state").textContent = !waiting ? "" : saveAfter ? word("savingFollows", progress) : progress;
  }

  /** @param {() => Promise<void>} job */
  function enqueue(job) {
    if (!waiting++) byId("media-refusals").replaceChildren();
    showProgress();
    turn = turn.then(job).catch(reportError).then(() => {
      waiting--;
      showProgress();
      if (waiting || !saveAfter) return;
      byId(saveAfter).click();
      saveAfter = undefined;
    });
  }

  /** @param {string} name @param {string} reason */
  function refuse(name, reason) {
    const alert = /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (byId("media-refusal")).content.children[0].cloneNode(true));
    /** @type {HTMLElement} */ (alert.querySelector("span[data-reason]")).textContent = `${name}: ${reason}`;
    byId("media-refusals").append(alert);
    alert.scrollIntoView({ block: "nearest" });
    // A save would leave the page before this is read.
    saveAfter = undefined;
  }

  /**
   * Posts one file, or the name of a stored one, and returns its row unless it is refused.
   * @param {string} name @param {Record<string, string | File>} fields
   */
  async function fetchRow(name, fields) {
    const body = new FormData(), request = new XMLHttpRequest(), { uploadTo, uploadTime } = byId("composer-media").dataset;
    for (const [field, value] of Object.entries(fields)) body.append(field, value);
    request.open("POST", uploadTo ?? "");
    // With this, a refusal comes as plain text.
    request.setRequestHeader("HX-Request", "true");
    request.timeout = Number(uploadTime);
    request.upload.onprogress = ({ loaded, total }) => byId("upload-progress").setAttribute("value", String(loaded / total));
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(body);
    });
    const row = request.status === 200 && new DOMParser().parseFromString(request.responseText, "text/html").querySelector(".composer-file");
    if (row) return row;
    refuse(name, request.getResponseHeader("HX-Reswap") ? request.responseText : word("unreached"));
    return undefined;
  }

  /** @param {File} file */
  async function upload(file) {
    const { maxFiles, maxBytes } = byId("composer-media").dataset;
    if (attached().length >= Number(maxFiles)) return refuse(file.name, word("albumFull", Number(maxFiles)));
    if (file.size > Number(maxBytes)) return refuse(file.name, word("tooLarge", Number(maxBytes) >> 20));
    const row = await fetchRow(file.name, { kind: kind().value, file });
    if (!row) return;
    byId("composer-files").append(row);
    changed();
  }

  // "Send as" holds for the files that are there as for those to come.
  async function sendAllAs() {
    const chosen = kind().value;
    for (const { value, dataset } of attached()) {
      const row = await fetchRow(dataset.name ?? "", { kind: chosen, stored: value });
      if (row) attached().find((input) => input.value === value)?.closest(".composer-file")?.replaceWith(row);
    }
    changed();
  }

  /**
   * Gives a video a cover, or without a file takes its cover away.
   * @param {Element} row @param {File} [file]
   */
  async function setCover(row, file) {
    const { maxBytes } = byId("composer-media").dataset, { value, dataset } = /** @type {HTMLInputElement} */ (row.querySelector("[name=media]"));
    if (file && file.size > Number(maxBytes)) return refuse(file.name, word("tooLarge", Number(maxBytes) >> 20));
    const video = value.split(":", 2).join(":");
    const drawn = await fetchRow(file?.name ?? dataset.name ?? "", { kind: "video", stored: video, ...(file && { cover: file }) });
    // The row may have been drawn anew meanwhile.
    const current = row.isConnected ? row : attached().find((input) => `${input.value}:`.startsWith(`${video}:`))?.closest(".composer-file");
    if (!drawn || !current) return;
    const focused = current.contains(document.activeElement);
    current.replaceWith(drawn);
    if (focused) /** @type {HTMLElement} */ (drawn.querySelector("[data-cover]")).focus();
    changed();
  }

  /** @param {Iterable<File>} files */
  function attach(files) {
    for (const file of files) enqueue(() => upload(file));
  }

  document.addEventListener("change", ({ target }) => {
    if (target === kind() && (waiting || attached().length)) enqueue(sendAllAs);
    if (!(target instanceof HTMLInputElement) || !target.matches("#file, [data-cover]")) return;
    const row = target.closest(".composer-file"), files = [...(target.files ?? [])];
    if (!row) attach(files);
    else if (files.length) enqueue(() => setCover(row, files[0]));
    // Else the same file could not be chosen again.
    target.value = "";
  });

  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button) return;
    if (waiting && button.matches("#save, #save-continue")) {
      event.preventDefault();
      event.stopPropagation();
      saveAfter = button.id;
      showProgress();
    }
    const row = button.closest(".composer-file");
    // The second click of two would land on the file that has moved into the first one's place.
    if (!row || event.detail > 1) return;
    if (button.matches("[data-uncover]")) return enqueue(() => setCover(row));
    if (button.matches("[data-raise]")) row.after(row.previousElementSibling ?? "");
    else row.remove();
    if (!button.checkVisibility()) byId("file").focus();
    changed();
  }, true);

  // Left to itself, a browser opens a dropped file in place of the page.
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") attach(event.dataTransfer.files);
    }, true);
  }

  addEventListener("beforeunload", (event) => waiting && event.preventDefault());
  return attach;
})();
