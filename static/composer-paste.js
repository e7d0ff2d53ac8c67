// The editor's clipboard: what a document showed goes in, and what cannot is named.
(() => {
  const word = scriptWords();
  const Delta = Quill.import("delta");
  const { blockOf, linkable } = telegramMarkup;
  const blockFormats = (block) => ({ blockquote: block === "blockquote" || null, "code-block": block === "code-block" || null });

  function nameLeftOut(things) {
    const note = document.getElementById("left-out"), names = [...new Set(things)];
    const counted = names.slice(0, 8).map((name) => {
      const times = things.filter((thing) => thing === name).length;
      return times > 1 ? word("times", name, times) : name;
    });
    if (names.length > counted.length) counted.push(word("more", names.length - counted.length));
    note.hidden = !things.length;
    note.querySelector("[data-things]").textContent = new Intl.ListFormat(document.documentElement.lang).format(counted);
    note.scrollIntoView({ block: "nearest" });
  }

  // fit gives each pasted line its block, and parts a quote or code from text that it lands in.
  function fit(lines, { block, before, after }) {
    const alone = lines.length === 1 && (before || after);
    if (block === "code-block" || alone || !lines.some((line) => line.block)) {
      const inline = (line) => line.runs.map((run) => (line.block === "code-block" ? { ...run, formats: { code: true } } : run));
      return lines.map((line) => ({ runs: inline(line), block }));
    }
    const fitted = [...lines], [first, last] = [lines[0], lines.at(-1)];
    if (before && first.block && first.block !== block) fitted.unshift({ runs: [], block });
    else if (before) fitted[0] = { ...first, block };
    if (after && last.block && last.block !== block) fitted.push({ runs: [], block });
    else if (after && !last.runs.length) fitted[fitted.length - 1] = { runs: [], block };
    return fitted;
  }

  class TelegramClipboard extends Quill.import("modules/clipboard") {
    constructor(quill, options) {
      super(quill, options);
      quill.root.addEventListener("drop", ({ dataTransfer, clientX, clientY }) => {
        const caret = document.caretPositionFromPoint(clientX, clientY);
        if (!quill.root.contains(caret?.offsetNode)) return;
        getSelection().collapse(caret.offsetNode, caret.offset);
        this.onPaste(quill.getSelection(true), { html: dataTransfer.getData("text/html"), text: dataTransfer.getData("text/plain") });
      });
    }

    // Quill's own would parse the HTML with its styles, which the content security policy refuses.
    onCapturePaste(event) {
      event.preventDefault();
      const [html, text, address] = ["text/html", "text/plain", "text/uri-list"].map((type) => event.clipboardData.getData(type));
      this.onPaste(this.quill.getSelection(true), { html, text: text || address });
    }

    onPaste({ index, length }, { html, text }) {
      const around = this.quill.getFormat(index);
      const formats = Object.fromEntries(Object.entries(around).filter(([format]) => !telegramMarkup.blockTags[format]));
      const { lines, leftOut } = html
        ? readShown(html, linkable)
        : { lines: text ? text.split(/\r\n?|\n/).map((line) => ({ runs: [{ text: line, formats }] })) : [], leftOut: [] };
      if (lines.length) this.insertLines(lines, { index, length }, blockOf(around));
      nameLeftOut(leftOut);
    }

    insertLines(lines, { index, length }, block) {
      const { quill } = this, after = quill.getText(index + length).indexOf("\n");
      const fitted = fit(lines, { block, before: quill.getLine(index)[1], after });
      const pasted = new Delta();
      fitted.forEach(({ runs, block }, i) => {
        for (const run of runs) pasted.insert(run.text, block === "code-block" ? {} : run.formats);
        if (i < fitted.length - 1) pasted.insert("\n", block && { [block]: true });
      });
      // A line's block is held by its end, and the last line's end is there already.
      const change = new Delta().retain(index).delete(length).concat(pasted).retain(after).retain(1, blockFormats(fitted.at(-1).block));
      quill.history.cutoff();
      quill.updateContents(change, "user");
      quill.setSelection(index + pasted.length(), "silent");
      quill.scrollSelectionIntoView();
    }

    // Quill's own turns every space into a no-break space, and drops empty lines.
    onCopy({ index, length }) {
      const { quill } = this, text = quill.getText(index, length);
      const partOfLine = !text.includes("\n") && length < quill.getLine(index)[0].length() - 1;
      const lastBlock = partOfLine || text.endsWith("\n") ? undefined : blockOf(quill.getFormat(index + length));
      let html = "";
      quill.getContents(index, length).insert("\n", blockFormats(lastBlock)).eachLine((line, formats) => {
        const tag = telegramMarkup.blockTags[blockOf(formats)] ?? "div";
        html += `<${tag} style="margin-block:0;white-space:pre-wrap">${telegramMarkup.fromDelta(line) || "<br>"}</${tag}>`;
      });
      return { text, html };
    }
  }
  Quill.register("modules/clipboard", TelegramClipboard, true);

  // Files become attachments wherever on the page they are pasted. Word and Excel
  // add a picture of the text that was copied, and then the text is what is meant.
  document.addEventListener("paste", (event) => {
    const { files } = event.clipboardData;
    if (!files.length || readShown(event.clipboardData.getData("text/html"), linkable).lines.some((line) => line.runs.length)) return;
    event.preventDefault();
    event.stopPropagation();
    attachFiles(files);
  }, true);
})();
