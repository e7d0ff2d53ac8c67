// What every page has loaded from static/lib.
declare const htmx: typeof import("htmx.org").default;

// From composer-editor.js, which has no types.
declare function shortcutOf(event: KeyboardEvent): string | null;
declare function mountEditor(section: HTMLElement): {
  focus(): void;
  point(line: number, column: number): void;
  replace(markup: string): void;
};
