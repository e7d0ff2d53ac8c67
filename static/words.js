// Gives each script its words, which the page has put on its tag in the viewer's language. See views/ui/script_words.go.

/* exported scriptWords */
/**
 * Call it as a script starts, while the browser still knows which one is running.
 * @returns {(name: string, ...values: (string | number)[]) => string} The named words, with the values in place of {0} and {1}.
 */
function scriptWords() {
  /** @type {Record<string, string>} */
  const words = JSON.parse(document.currentScript?.dataset.scriptWords ?? "{}");
  return (name, ...values) => (words[name] ?? name).replace(/\{(\d)\}/g, (_, index) => String(values[index]));
}
