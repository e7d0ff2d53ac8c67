// shortcutOf spells a key press as aria-keyshortcuts does. On a layout without Latin letters, the key's position stands in.
function shortcutOf({ ctrlKey, metaKey, shiftKey, altKey, key, code }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "").replace("Period", ".");
  return `Control+${shiftKey ? "Shift+" : ""}${name}`;
}

// The formatted view of the message. The textarea stays the only truth, and is
// rewritten only when someone edits here, so looking at markup never changes it.
const mountEditor = (() => {
  const word = scriptWords();
  const Inline = Quill.import("blots/inline");
  Quill.register(class extends Inline {
    static blotName = "spoiler";
    static tagName = "TG-SPOILER";
  });
  Inline.order.push("spoiler");
  Quill.import("formats/link").PROTOCOL_WHITELIST = ["http", "https", "tg", "ton", "tonsite"];

  // Tab must leave the editor, "1. " is plain text, and the toolbar owns the shortcuts.
  const unbound = ["tab", "remove tab", "indent", "outdent", "indent code-block", "outdent code-block", "list autofill", "bold", "italic", "underline"];
  const byId = (id) => document.getElementById(id);
  let prefersSource = false;

  // ask opens a dialog, and calls back with its fields unless it is dismissed. It stays open until they are accepted.
  function ask(id, values, apply, accept = () => true) {
    const dialog = byId(id), form = dialog.querySelector("form");
    form.reset();
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    form.onsubmit = (event) => {
      event.preventDefault();
      const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim()]));
      if (!accept(fields)) return;
      dialog.close();
      apply(fields);
    };
    dialog.showModal();
  }

  // People leave out https://. It is added only before a host name, so that no email address becomes a web link.
  function completeAddress(typed) {
    const address = typed.replace(/(?!\p{Join_Control})\p{Cf}/gu, "");
    return /^[\p{L}\p{N}\p{M}_-]+(\.[\p{L}\p{N}\p{M}_-]+)+(:\d+)?([/?#]|$)/u.test(address) ? `https://${address}` : address;
  }

  function askAddress(current, apply) {
    const refusal = byId("link-refusal");
    refusal.hidden = true;
    const accept = ({ address }) => (refusal.hidden = !address || telegramMarkup.linkable.test(completeAddress(address)));
    ask("link-dialog", { address: current }, ({ address }) => apply(completeAddress(address)), accept);
  }

  const askPlaceholder = (apply) =>
    ask("placeholder-dialog", {}, ({ placeholder, attribute, fallback }) =>
      apply(`{{${placeholder}${placeholder.endsWith(".") ? attribute : ""}${fallback && `|${fallback}`}}}`));

  function sourceView(source) {
    const selected = () => source.value.slice(source.selectionStart, source.selectionEnd);
    function replace(text, fromEnd = 0) {
      source.focus();
      // Unlike setRangeText, this can be undone.
      document.execCommand("insertText", false, text);
      source.selectionStart = source.selectionEnd -= fromEnd;
    }
    function wrap(format, value) {
      const end = telegramMarkup.endTag(format);
      replace(telegramMarkup.startTag(format, value) + selected() + end, selected() ? 0 : end.length);
    }
    return {
      focus: () => source.focus(),
      formats: () => ({}),
      toggle: (format) => (format === "link" ? askAddress("", (address) => address && wrap(format, address)) : wrap(format)),
      placeholder: () => askPlaceholder((text) => replace(telegramMarkup.escape(text))),
      point(offset) {
        source.focus();
        source.setSelectionRange(offset, offset + 1);
      },
    };
  }

  function richView(quill, source) {
    function link() {
      let { index, length } = quill.getSelection(true);
      const [inside, offset] = quill.scroll.descendant(Quill.import("formats/link"), index);
      if (inside && !length) [index, length] = [index - offset, inside.length()];
      askAddress(inside?.formats().link ?? "", (address) => {
        if (length) quill.formatText(index, length, "link", address || false, "user");
        else quill.insertText(index, address, "link", address, "user");
        quill.setSelection(index + (length || address.length), 0);
      });
    }
    return {
      focus: () => quill.focus(),
      formats: () => quill.getFormat(quill.selection.savedRange),
      toggle: (format) => (format === "link" ? link() : quill.format(format, !quill.getFormat()[format], "user")),
      placeholder() {
        const range = quill.getSelection(true);
        askPlaceholder((text) => quill.clipboard.onPaste(range, { text }));
      },
      point: (offset) => quill.setSelection(telegramMarkup.shownLength(source.value.slice(0, offset)), 1),
    };
  }

  function createQuill(source) {
    const holder = document.createElement("div");
    source.before(holder);
    const quill = new Quill(holder, {
      formats: telegramMarkup.formats,
      placeholder: word("placeholder"),
      modules: {
        toolbar: false,
        keyboard: { bindings: Object.fromEntries(unbound.map((name) => [name, null])) },
      },
    });
    Object.assign(quill.root, {
      id: "editor", role: "textbox", ariaMultiLine: "true", dir: "auto", lang: source.lang,
      ariaLabel: source.labels[0].textContent, ariaInvalid: source.ariaInvalid,
    });
    return quill;
  }

  function highlightPlaceholders(quill) {
    const ranges = [...quill.getText().matchAll(telegramMarkup.placeholders)].map(({ 0: found, index }) => {
      const [startContainer, startOffset, endContainer, endOffset] = quill.selection.rangeToNative({ index, length: found.length });
      return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
    });
    CSS.highlights?.set("placeholders", new Highlight(...ranges));
  }

  // The toolbar is one stop for Tab, and the arrows move within it.
  function rove(toolbar) {
    const tools = [...toolbar.querySelectorAll("button")];
    const stopAt = (chosen) => tools.forEach((tool) => (tool.tabIndex = tool === chosen ? 0 : -1));
    stopAt(tools[0]);
    toolbar.addEventListener("keydown", (event) => {
      const at = tools.indexOf(event.target);
      const next = tools.at({ ArrowLeft: at - 1, ArrowRight: (at + 1) % tools.length, Home: 0, End: -1 }[event.key] ?? tools.length);
      if (!next) return;
      event.preventDefault();
      stopAt(next);
      next.focus();
    });
    // A click must not take the selection from the text.
    toolbar.addEventListener("mousedown", (event) => event.preventDefault());
  }

  return (section) => {
    const source = byId("text"), note = byId("source-only"), toolbar = section.querySelector("[role=toolbar]");
    const quill = createQuill(source);
    const views = { source: sourceView(source), rich: richView(quill, source) };
    const view = () => (source.hidden ? views.rich : views.source);

    function markTools() {
      const formats = view().formats();
      for (const tool of toolbar.querySelectorAll("[data-format]")) tool.ariaPressed = Boolean(formats[tool.dataset.format]);
    }

    // load returns the markup that the editor cannot hold, if there is any.
    function load() {
      try {
        const delta = telegramMarkup.toDelta(source.value);
        quill.setContents(delta);
        quill.history.clear();
        const [wanted, held] = [delta, quill.getContents()].map(telegramMarkup.fromDelta);
        return wanted === held ? "" : wanted.slice(wanted.split("").findIndex((unit, i) => unit !== held[i]));
      } catch (error) {
        if (error instanceof telegramMarkup.Unshowable) return error.message;
        throw error;
      }
    }

    function show(asSource) {
      const obstacle = asSource ? "" : load();
      note.hidden = !obstacle;
      note.querySelector("code").textContent = obstacle.slice(0, 40);
      quill.container.hidden = asSource || !note.hidden;
      source.hidden = !quill.container.hidden;
      byId("show-rich").ariaPressed = source.hidden;
      byId("show-source").ariaPressed = !source.hidden;
      markTools();
    }

    quill.on("text-change", (_change, _before, by) => {
      highlightPlaceholders(quill);
      if (by !== "user") return;
      source.value = telegramMarkup.fromDelta(quill.getContents());
      source.dispatchEvent(new Event("input", { bubbles: true }));
    });
    quill.on("editor-change", markTools);

    toolbar.addEventListener("click", ({ target }) => {
      const tool = target.closest("button");
      if (tool?.dataset.format) {
        view().toggle(tool.dataset.format);
        markTools();
      } else if (tool?.matches("[data-insert-placeholder]")) {
        view().placeholder();
      } else if (tool) {
        prefersSource = tool.id === "show-source";
        if (prefersSource === source.hidden) show(prefersSource);
        view().focus();
      }
    });
    section.querySelector(".composer-text").addEventListener("keydown", (event) => {
      const keys = shortcutOf(event);
      const tool = [...toolbar.querySelectorAll("[aria-keyshortcuts]")].find((button) => button.ariaKeyShortcuts === keys);
      if (!tool) return;
      event.preventDefault();
      tool.click();
    });
    rove(toolbar);
    show(prefersSource);

    return {
      focus: () => view().focus(),
      // replace sets the whole text, as one edit that can be undone.
      replace(markup) {
        if (source.hidden) {
          try {
            const change = quill.getContents().diff(telegramMarkup.toDelta(markup));
            quill.history.cutoff();
            quill.updateContents(change, "user");
            quill.history.cutoff();
            return quill.focus();
          } catch (error) {
            if (!(error instanceof telegramMarkup.Unshowable)) throw error;
            show(true);
          }
        }
        source.focus();
        source.select();
        document.execCommand("insertText", false, markup);
      },
      // The server counts lines from 1, and columns in code points.
      point(line, column) {
        const lines = source.value.split("\n").slice(0, line);
        lines.push([...lines.pop()].slice(0, column - 1).join(""));
        view().point(lines.join("\n").length);
      },
    };
  };
})();
