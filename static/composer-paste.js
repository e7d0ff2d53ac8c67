// Pasting from a document keeps what Telegram can show, and finds words for the rest.
class TelegramClipboard extends Quill.import("modules/clipboard") {
  constructor(quill, options) {
    super(quill, options);
    const Delta = Quill.import("delta");
    const restyle = (delta, formats) => delta.compose(new Delta().retain(delta.length(), formats));

    this.addMatcher("h1, h2, h3, h4, h5, h6, th", (_, delta) => restyle(delta, { bold: true }));
    this.addMatcher("del, [style*=line-through]", (_, delta) => restyle(delta, { strike: true }));
    this.addMatcher("ins", (_, delta) => restyle(delta, { underline: true }));
    this.addMatcher("script, title", () => new Delta());
    // Documents underline their links by hand, and many lead only to a place in the document.
    this.addMatcher("a", (link, delta) =>
      restyle(delta, /^(https?|tg):\/\//i.test(link.getAttribute("href")) ? { underline: null } : { link: null }));
    this.addMatcher("li", (item, delta) => {
      const list = item.parentElement;
      const number = list.start + [...list.querySelectorAll(":scope > li")].indexOf(item);
      return new Delta().insert(list.tagName === "OL" ? `${number}. ` : "• ").concat(delta);
    });
  }

  // The content security policy blanks style attributes even in a parsed
  // clipboard, and Google Docs marks bold in no other way. Set from a script they count.
  convertHTML(html) {
    const withoutSheets = html.replace(/<style\b[^]*?<\/style>|<(link|base)\b[^>]*>/gi, "");
    return super.convertHTML(withoutSheets.replace(/<[a-z][^>]*>/gi, (tag) => tag.replace(/\sstyle\s*=/gi, " data-style=")));
  }

  normalizeHTML(pasted) {
    for (const element of pasted.querySelectorAll("[data-style]")) element.style.cssText = element.dataset.style;
    super.normalizeHTML(pasted);
  }
}
Quill.register("modules/clipboard", TelegramClipboard, true);
