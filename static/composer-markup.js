// Converts between Telegram HTML and the editor's model, a Quill delta. Whether
// markup is valid is for the server to say; this only knows what the editor can hold.
const telegramMarkup = (() => {
  // Outermost first. Code comes last, because Telegram shows no format inside it.
  const inlineTags = { link: "a", spoiler: "tg-spoiler", bold: "b", italic: "i", underline: "u", strike: "s", code: "code" };
  const blockTags = { blockquote: "blockquote", "code-block": "pre" };
  const tagNames = { ...inlineTags, ...blockTags };
  const formatOfTag = new Map([
    ...Object.entries(tagNames).map(([format, tag]) => [tag, format]),
    ...Object.entries({ strong: "bold", em: "italic", ins: "underline", strike: "strike", del: "strike", 'span class="tg-spoiler"': "spoiler" }),
  ]);
  const entities = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"' };
  const placeholders = /\{\{(?!\{)[^\n]*?\}\}/g;

  // The schemes that Telegram links to, and the hosts of those that open an app. A sheet's cell may be a whole address.
  // Whether the rest is sound is for the server to say.
  const linkable = /^(https?:\/\/|\{\{\s*row\.[^{}]+\}\}$|((tg|ton):(\/\/)?[\w-]+|tonsite:(\/\/)?[\w.-]+)([/?#]|$))/i;

  const blockOf = (formats) => Object.keys(blockTags).find((format) => formats[format]);
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const startTag = (format, value) =>
    format === "link" ? `<a href="${escape(value).replaceAll('"', "&quot;")}">` : `<${tagNames[format]}>`;
  const endTag = (format) => `</${tagNames[format]}>`;

  // Unshowable carries markup that would come back changed from the editor.
  class Unshowable extends Error {}

  function unescape(text) {
    return text.replace(/&(#\w*|lt|gt|amp|quot);?/g, (entity) => {
      // A numeric one may be there so that two braces do not make a placeholder.
      if (!entities[entity]) throw new Unshowable(entity);
      return entities[entity];
    });
  }

  function readStartTag(token) {
    const href = /^<a href="([^"]+)">$/.exec(token)?.[1];
    const format = href ? "link" : token.endsWith(">") && token !== "<a>" && formatOfTag.get(token.slice(1, -1));
    if (!format) throw new Unshowable(token);
    return { token, format, value: href ? unescape(href) : true, end: `</${/[\w-]+/.exec(token)}>` };
  }

  // toDelta throws Unshowable rather than drop or guess at anything.
  function toDelta(markup) {
    const delta = new (Quill.import("delta"))();
    const open = [];
    // In the editor a quote or a code block is a run of whole lines, and two in a row would merge.
    let block, previousBlock, blockEnded = false, line = "";
    const inCode = () => open.some(({ format }) => format.startsWith("code"));

    function endLine() {
      if (open.some(({ format }) => format === "code")) throw new Unshowable("<code>");
      delta.insert("\n", block && { [block.format]: true });
      previousBlock = block?.format;
      if (blockEnded) block = undefined;
      [line, blockEnded] = ["", false];
    }

    function addText(text) {
      if (!text) return;
      if (blockEnded) throw new Unshowable(block.token);
      if (line.endsWith("{") && text.startsWith("{")) throw new Unshowable("{{");
      line += text;
      delta.insert(text, Object.fromEntries(open.filter(({ format }) => inlineTags[format]).map((tag) => [tag.format, tag.value])));
    }

    function openTag(tag) {
      const misplaced = blockTags[tag.format] && (line || block || open.length || previousBlock === tag.format);
      if (misplaced || inCode() || open.some(({ format }) => format === tag.format)) throw new Unshowable(tag.token);
      if (blockTags[tag.format]) block = tag;
      open.push(tag);
    }

    for (const [token] of markup.matchAll(/<[^<>]*>?|\n|[^<\n]+/g)) {
      if (token === "\n") endLine();
      else if (token[0] !== "<") addText(unescape(token));
      else if (token[1] !== "/") openTag(readStartTag(token));
      else if (token !== open.at(-1)?.end) throw new Unshowable(token);
      else if (open.pop() === block) blockEnded = true;
    }
    if (open.length) throw new Unshowable(open.at(-1).token);
    endLine();
    return delta;
  }

  // A placeholder takes the formats of its first brace, since it can hold no tags.
  function characters(line) {
    const all = line.ops.flatMap(({ insert, attributes = {} }) => insert.split("").map((text) => ({ text, formats: attributes })));
    for (const { 0: found, index } of all.map(({ text }) => text).join("").matchAll(placeholders)) {
      for (const character of all.slice(index, index + found.length)) character.formats = all[index].formats;
    }
    return all;
  }

  // A format stays open across a line break: Telegram keeps only a hundred of them.
  function inlineMarkup(lines) {
    let markup = "", breaks = "";
    const open = [];
    function turnTo(formats) {
      const opening = () => Object.keys(inlineTags).filter((format) => formats[format] && !open.some((tag) => tag.format === format));
      const mustClose = ({ format, value }) => formats[format] !== value || (format === "code" && (breaks || opening().length));
      while (open.some(mustClose)) markup += endTag(open.pop().format);
      [markup, breaks] = [markup + breaks, ""];
      for (const format of opening()) {
        open.push({ format, value: formats[format] });
        markup += startTag(format, formats[format]);
      }
    }
    lines.forEach((line, i) => {
      if (i > 0) breaks += "\n";
      for (const { text, formats } of characters(line)) {
        turnTo(formats);
        markup += escape(text);
      }
    });
    turnTo({});
    return markup;
  }

  function fromDelta(delta) {
    const runs = [];
    delta.eachLine((line, attributes) => {
      const block = blockOf(attributes);
      if (!runs.length || runs.at(-1).block !== block) runs.push({ block, lines: [] });
      runs.at(-1).lines.push(line);
    });
    return runs.map(({ block, lines }) => (block ? startTag(block) + inlineMarkup(lines) + endTag(block) : inlineMarkup(lines))).join("\n");
  }

  // shownLength is how far into the editor's text the start of some markup reaches.
  const shownLength = (start) => start.replace(/<[^<>]*>?/g, "").replace(/&(lt|gt|amp|quot);/g, "&").length;

  return { formats: Object.keys(tagNames), blockTags, blockOf, linkable, placeholders, Unshowable, escape, startTag, endTag, toDelta, fromDelta, shownLength };
})();
