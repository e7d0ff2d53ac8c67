// Adds and removes the rules of an audience, and looks after an import's upload.
(() => {
  const on = (type, listener) => document.addEventListener(type, listener);
  const examples = { attribute: "pro, team; empty for any", profile: "first_name, last_name, username", language: "en, pt", chat_type: "private, group, channel", topic: "Topic keys" };

  function hintValues() {
    for (const rule of document.querySelectorAll(".audience-rule")) {
      rule.querySelector('[name$=".values"]').placeholder = examples[rule.querySelector("select").value] ?? "";
    }
  }
  on("DOMContentLoaded", hintValues);
  on("input", hintValues);

  on("click", ({ target }) => {
    const rules = target.closest("[data-rules]");
    if (target.closest("[data-add-rule]")) {
      const template = rules.querySelector("template");
      template.before(template.content.cloneNode(true));
      template.previousElementSibling.querySelector("select").focus();
      hintValues();
    } else if (target.closest("[data-remove-rule]")) {
      target.closest(".audience-rule").remove();
      rules.querySelector("[data-add-rule]").focus();
      rules.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });

  // A saved segment has a topic of its own, which the form must not contradict.
  on("input", ({ target }) => {
    if (target.name !== "audience.segment_id" || !target.value) return;
    target.form.elements["audience.topic"].value = target.selectedOptions[0].text.match(/\(([^(]*)\)$/)[1];
  });

  // A browser shows a broken connection, not the server's refusal, when an upload is cut short.
  on("change", ({ target }) => {
    if (!target.dataset.maxBytes) return;
    target.setCustomValidity(target.files[0]?.size > Number(target.dataset.maxBytes) ? "This file is over the limit. Split it." : "");
  });
  on("submit", ({ target }) => target.querySelector("[data-uploading]")?.removeAttribute("hidden"));
})();
