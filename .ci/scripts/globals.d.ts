// What every page has loaded from static/lib.
declare const htmx: typeof import("htmx.org").default;
