// Reads pasted HTML as the lines that its document showed. The browser's own
// cascade says what was hidden, bold or on a line of its own.

/** @typedef {{bold?: true, italic?: true, underline?: true, strike?: true, spoiler?: true, code?: true, link?: string}} ShownFormats */
/** @typedef {{runs: {text: string, formats: ShownFormats}[], block?: "blockquote" | "code-block"}} ShownLine */

/**
 * @type {(html: string, linkable: RegExp) => {lines: ShownLine[], leftOut: string[]}}
 * leftOut names what was shown and has no form in a message.
 */
const readShown = (() => {
  const word = scriptWords();
  /** @typedef {{formats: ShownFormats, block?: ShownLine["block"], script?: "super" | "sub", depth: number}} Context */

  // What programs mean by their own markup, where their styles do not say it.
  const dialects = `
    .MsoCommentReference, .MsoCommentText, .msocomanchor, .msocomtxt, .msocomoff, [data-style*="mso-element:comment"], .msoDel,
    [data-href^="#cmnt"], div:has(> p > [data-href^="#cmnt_ref"]), .Apple-interchange-newline { display: none !important }
    /* Excel hides the end of a text that is too long for its column. */
    [xmlns\\:x*="office:excel"] td > span { display: inline !important }
    .msoIns, .msoIns ins { text-decoration: none !important }
    :is(b, strong):is([data-style*="font-weight:var("], [data-style*="font-weight:500"]), :is(h1, h2, h3, h4, h5, h6), :is(h1, h2, h3, h4, h5, h6) * { font-weight: bold !important }
    sup { vertical-align: super !important }
    sub { vertical-align: sub !important }`;
  const spoilers = "tg-spoiler, .tg-spoiler, .spoiler, .Spoiler, [data-entity-type=MessageEntitySpoiler]";
  /** @type {Record<string, string | undefined>} */
  const embedded = { img: word("picture"), svg: word("picture"), canvas: word("picture"), video: word("video"), audio: word("sound"), iframe: word("page"), object: word("file"), embed: word("file") };
  const keptAttributes = /^(data-.*|class|id|alt|hidden|open|start|reversed|value|type|checked|controls|role|aria-level|width|height|xmlns:x)$/;
  const emoji = /^(?!\d+$)[\p{Extended_Pictographic}\p{Emoji_Component}]+$/u;

  /**
   * Parses html into elements that can load and run nothing. The content security policy
   * refuses styles and handlers in markup, even in a parsed clipboard; styles set from a script count.
   * @param {string} html
   */
  function parse(html) {
    let css = "";
    const unstyled = html.replace(/<style\b[^>]*>([^]*?)(?:<\/style>|$)|<[a-z](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*(?:>|$)/gi, (tag, rules) => {
      css += rules ?? "";
      return /^<(style|link|base)\b/i.test(tag) ? "" : tag.replace(/(?<=[\s"'])(style|href|on\w+)\s*=/gi, " data-$1=");
    });
    const root = new DOMParser().parseFromString(unstyled, "text/html").documentElement;
    for (const unread of root.querySelectorAll("head, meta, script, noscript, template, svg *, svg[aria-hidden=true], select, textarea")) unread.remove();
    // Children go first: a field's name can mask a property of its form.
    for (const element of [root, .../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("*"))].reverse()) {
      for (const name of element.getAttributeNames()) if (!keptAttributes.test(name)) element.removeAttribute(name);
      if (element.dataset.style) element.style.cssText = element.dataset.style = element.dataset.style.replace(/:\s+/g, ":");
    }
    return { root, css };
  }

  /** Whether a box is out of sight with all that it holds. @param {CSSStyleDeclaration} style */
  function isOutOfSight(style) {
    const collapsed = [style.width, style.height, style.maxWidth, style.maxHeight].some((size) => /^[01]px$/.test(size));
    const displaced = style.position !== "static" && [style.left, style.top].some((offset) => parseFloat(offset) < -900);
    const clipped = style.position !== "static" && /^rect\(([01]px,? ?){4}\)$/.test(style.clip);
    return style.opacity === "0" || (collapsed && style.overflow !== "visible") || displaced || clipped || parseFloat(style.textIndent) < -900;
  }

  /** Whether an element's own text is unreadable. Its children may undo these styles. @param {CSSStyleDeclaration} style */
  const isUnreadable = (style) =>
    style.visibility !== "visible" || parseFloat(style.fontSize) < 2 || (/^rgba\(.*, 0\)$/.test(style.color) && style.backgroundClip !== "text");

  /** @param {string} text @param {"super" | "sub"} script */
  function raiseOrLower(text, script) {
    const [plain, small] = ["0123456789+-−=()n ", script === "super" ? "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ " : "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ "];
    if ([...text].every((sign) => plain.includes(sign))) return [...text].map((sign) => small[plain.indexOf(sign)]).join("");
    // Marks such as ® and [1], and the ends of ordinals, read the same on the line.
    if (/^([^\p{L}\p{N}]+|\[.*|.*\]|st|nd|rd|th|e|er|re|ème|TM)$/u.test(text.trim())) return text;
    return (script === "super" ? "^" : "_") + (text.length > 1 ? `(${text})` : text);
  }

  /** @param {number} number */
  function roman(number) {
    const values = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
    let letters = "";
    for (const [letter, value] of Object.entries(values)) for (; number >= value; number -= value) letters += letter;
    return letters;
  }

  /** @param {number} number @param {string} type A list-style-type. */
  function listMarker(number, type) {
    if (type === "none") return "";
    if (!/decimal|alpha|latin|roman/.test(type)) return "• ";
    const lettered = !type.includes("decimal") && number > 0 && number <= 26;
    const label = !lettered ? String(number) : type.includes("roman") ? roman(number) : (number + 9).toString(36);
    return `${type.startsWith("upper") ? label.toUpperCase() : label}. `;
  }

  /** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {Context} outer @returns {Context} */
  function contextWithin(element, style, outer) {
    const inner = { ...outer, formats: { ...outer.formats } };
    if (style.textDecorationLine.includes("underline")) inner.formats.underline = true;
    if (style.textDecorationLine.includes("line-through")) inner.formats.strike = true;
    if (element.matches(spoilers)) inner.formats.spoiler = true;
    if (element.matches("code, kbd, samp, tt")) inner.formats.code = true;
    if (element.matches("ul, ol")) inner.depth++;
    if (element.matches("blockquote")) inner.block = "blockquote";
    // Code editors copy no <pre>, only its look.
    const looksLikeCode = style.display === "block" && style.whiteSpaceCollapse === "preserve" && /monospace/.test(style.fontFamily);
    if (element.matches("pre") || looksLikeCode) inner.block = "code-block";
    if (style.verticalAlign === "super" || style.verticalAlign === "sub") inner.script = style.verticalAlign;
    return inner;
  }

  /** @param {ShownLine} line */
  const textOf = (line) => line.runs.map((run) => run.text).join("");

  // Page sets text in lines, as a browser does.
  class Page {
    /** @type {ShownLine[]} */
    lines = [];
    /** @type {ShownLine | undefined} The line that is being filled. */
    line;
    /** @type {ShownFormats | undefined} A space that shows only if more follows on its line. */
    space;
    // A list item's marker waits for the item's first text, which may be in a paragraph of its own.
    marker = "";
    /** @type {Map<Element | null, number>} */
    lastNumbers = new Map();

    /** @param {RegExp} linkable @param {string[]} leftOut */
    constructor(linkable, leftOut) {
      this.linkable = linkable;
      this.leftOut = leftOut;
    }

    /** @param {string} text @param {Context} context */
    write(text, { formats, block }) {
      if (!text) return;
      if (this.line && this.space) this.line.runs.push({ text: " ", formats: this.space });
      this.line ??= { runs: this.marker ? [{ text: this.marker, formats: {} }] : [], block };
      this.line.runs.push({ text, formats });
      [this.space, this.marker] = [undefined, ""];
    }

    endLine() {
      if (this.line) this.lines.push(this.line);
      this.line = this.space = undefined;
    }

    /** @param {Context} context */
    breakLine({ block }) {
      this.line ??= { runs: [], block };
      this.endLine();
    }

    /** @param {string} text @param {CSSStyleDeclaration} style @param {Context} outer */
    readText(text, style, outer) {
      if (isUnreadable(style) && !outer.formats.spoiler) {
        if (/^\s+$/.test(text)) this.space ??= {};
        return;
      }
      const formats = { ...outer.formats };
      if (Number(style.fontWeight) >= 600) formats.bold = true;
      if (style.fontStyle !== "normal") formats.italic = true;
      // Documents underline their links by hand.
      if (formats.link) delete formats.underline;
      if (style.textTransform === "uppercase") text = text.toUpperCase();
      // Editors indent their copy with no-break spaces, with which no code runs.
      if (outer.block === "code-block" && style.whiteSpaceCollapse === "preserve") text = text.replaceAll("\u00a0", " ");
      if (outer.script) text = raiseOrLower(text.replace(/\s+/g, " "), outer.script);
      const context = { ...outer, formats }, spaces = style.whiteSpaceCollapse;
      for (const [piece] of text.matchAll(/\n|[ \t]+|[^ \t\n]+/g)) {
        if (piece === "\n" && spaces !== "collapse") this.breakLine(context);
        else if (/^[ \t\n]/.test(piece) && ["collapse", "preserve-breaks"].includes(spaces)) this.space ??= formats;
        else this.write(piece, context);
      }
    }

    /** @param {HTMLElement} element @param {Context} outer */
    read(element, outer) {
      const style = getComputedStyle(element), context = contextWithin(element, style, outer);
      // A spoiler is hidden on purpose, and stays one.
      if (style.display === "none" || (isOutOfSight(style) && !context.formats.spoiler)) return;
      if (this.readSign(element, style, context)) return;
      if (style.display === "table-row") return this.readRow(element, context);
      const around = getComputedStyle(element.parentElement ?? element);
      const inRow = around.display.endsWith("flex") && around.flexDirection.startsWith("row");
      const part = () => {
        if (inRow || style.display === "table-cell") this.space ??= {};
        else if (!/^(inline|contents|ruby|math)/.test(style.display)) this.endLine();
      };
      part();
      if (style.display === "list-item" && element.matches("li")) this.markItem(element, style, context);
      if (element.matches("a[data-href]")) this.readLink(element, style, context);
      else this.readChildren(element, style, context);
      part();
      if (element.matches("li")) this.marker = "";
    }

    /** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {Context} context */
    readChildren(element, style, context) {
      const [open, close] = element.matches("q") ? "“”" : element.matches("rt") ? "()" : ["", ""];
      this.write(open, context);
      for (const child of element.matches("details:not([open])") ? element.querySelectorAll(":scope > summary") : element.childNodes) {
        if (child instanceof Text) this.readText(child.data, style, context);
        else if (child instanceof Element) this.read(/** @type {HTMLElement} */ (child), context);
      }
      this.write(close, context);
    }

    /**
     * Reads an element that stands for something other than its text, and tells whether it was one.
     * @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {Context} context
     */
    readSign(element, style, context) {
      const { dataset, localName } = element, alt = element.getAttribute("alt")?.trim();
      const pictured = [alt, dataset.alt, dataset.stickerEmoji].find((text) => text && emoji.test(text));
      if (pictured) this.write(pictured, context);
      else if (localName === "br") this.breakLine(context);
      else if (localName === "hr") {
        this.endLine();
        this.write("———", context);
        this.endLine();
      } else if (embedded[localName]) {
        const seen = style.visibility === "visible" && !/^[01]px$/.test(style.width);
        if (seen) this.leftOut.push(alt ? word("described", embedded[localName], alt.slice(0, 60)) : embedded[localName]);
      } else if (element instanceof HTMLInputElement) {
        if (element.type === "checkbox") this.write(element.checked ? "☑" : "☐", context);
      } else return this.readFiller(element, style, context);
      return true;
    }

    /**
     * Reads what a program put in on copying: spaces that must not collapse, and Word's list markers.
     * @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {Context} context
     */
    readFiller(element, style, context) {
      if (!element.matches("span")) return false;
      const text = element.textContent;
      const spacer = !element.hasAttributes() || element.matches('.Apple-converted-space, [data-style*="mso-spacerun"], [data-style*="mso-tab-count"]');
      if (spacer && /^\u00a0[\u00a0 ]*$/.test(text)) {
        this.write(" ".repeat(text.length), context);
        return true;
      }
      const symbol = /^"?(symbol|wingdings)/i.test(style.fontFamily) && /^\s*[·§Øü\uf000-\uf0ff]\s*$/.test(text);
      if (this.line || !(symbol || element.matches('[data-style*="mso-list:Ignore" i]'))) return false;
      const level = /level(\d)/.exec(element.closest('[data-style*="mso-list:l"]')?.getAttribute("data-style") ?? "")?.[1];
      this.startItem(Number(level ?? 1), /[\d.)]/.test(text) ? `${text.trim()} ` : "• ");
      return true;
    }

    /** @param {number} level @param {string} marker */
    startItem(level, marker) {
      this.marker = "    ".repeat(Math.min(Math.max(level - 1, 0), 9)) + marker;
    }

    /** @param {HTMLElement} item @param {CSSStyleDeclaration} style @param {Context} context */
    markItem(item, style, { depth }) {
      const list = item.parentElement, step = list?.hasAttribute("reversed") ? -1 : 1;
      const first = Number(list?.getAttribute("start") ?? (step < 0 ? list?.childElementCount : 1));
      const number = Number(item.getAttribute("value") ?? (this.lastNumbers.get(list) ?? first - step) + step);
      this.lastNumbers.set(list, number);
      this.startItem(Number(item.ariaLevel ?? item.dataset.ariaLevel ?? depth), listMarker(number, style.listStyleType));
    }

    /** @param {HTMLElement} link @param {CSSStyleDeclaration} style @param {Context} context */
    readLink(link, style, context) {
      const address = (link.dataset.href ?? "").trim();
      if (this.linkable.test(address)) context.formats.link = address.replaceAll(" ", "%20");
      else delete context.formats.underline;
      this.readChildren(link, style, context);
      // Many links lead only to a place in the document.
      if (context.formats.link || /^(#|javascript:|$)/i.test(address)) return;
      this.leftOut.push(word("link", address.slice(0, 80)));
      // An address that a reader can use by hand stays, as text.
      const usable = /^(?:mailto|tel|sms):([^?]+)|^(s?ftps?:.+)/i.exec(address)?.slice(1).join("");
      const bare = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
      if (usable && !bare(link.textContent).includes(bare(usable))) this.write(` (${usable})`, context);
    }

    /** A row of data is one line. A table that only lays out a page is read cell by cell. @param {HTMLElement} row @param {Context} context */
    readRow(row, context) {
      this.endLine();
      const shown = /** @type {HTMLElement[]} */ ([...row.children]).filter((cell) => getComputedStyle(cell).display !== "none");
      const cells = shown.map((cell) => new Page(this.linkable, this.leftOut).readAll(cell, context));
      const isFilled = (/** @type {ShownLine[]} */ cell) => cell.some((line) => textOf(line).trim());
      if (cells.filter(isFilled).length < 2 || row.closest("table")?.role === "presentation" || row.querySelector("table, h1, h2, h3, ul, ol, pre")) {
        for (const line of cells.filter(isFilled).flat()) this.lines.push(line);
        return;
      }
      cells.slice(0, cells.findLastIndex(isFilled) + 1).forEach((cell, column) => {
        if (column) this.write(this.line ? " | " : "| ", context);
        cell.filter((line) => textOf(line).trim()).forEach((line, i) => {
          if (i) this.write(" ", context);
          for (const { text, formats } of line.runs) this.write(text, { ...context, formats });
        });
      });
      this.endLine();
    }

    /** @param {HTMLElement} element @param {Context} context */
    readAll(element, context) {
      this.read(element, context);
      this.endLine();
      return this.lines;
    }
  }

  return (html, linkable) => {
    const { root, css } = parse(html);
    // In a box that is not displayed, styles are worked out but nothing is drawn or fetched. Pasted rules reach only as far as the host.
    const box = document.createElement("div"), host = box.appendChild(document.createElement("div")), shadow = host.attachShadow({ mode: "closed" });
    box.hidden = true;
    host.style.all = "initial";
    shadow.adoptedStyleSheets = [css, dialects].map((rules) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(rules);
      return sheet;
    });
    shadow.append(root);
    document.body.append(box);
    try {
      const page = new Page(linkable, []), lines = page.readAll(root, { formats: {}, depth: 0 });
      // Documents hold an empty paragraph open with a no-break space.
      for (const line of lines) if (lines.length > 1 && /^[\u00a0 ]$/.test(textOf(line))) line.runs = [];
      return { lines, leftOut: page.leftOut };
    } finally {
      box.remove();
    }
  };
})();
