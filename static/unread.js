// Keeps the menu's count of unread conversations fresh. It fails in silence, since the page that it is on may be
// about something else. In the inbox the count is also in the title, so there it goes on in a hidden tab.
(() => {
  const everyMs = 15000;
  const badge = document.getElementById("unread");
  if (!badge) return;
  const inInbox = badge.closest("[aria-current]") !== null;
  const title = document.title;

  function retitle() {
    const count = badge?.querySelector(".rail-count")?.textContent;
    if (inInbox) document.title = count ? `(${count}) ${title}` : title;
  }

  async function refresh() {
    if (!badge || (document.hidden && !inInbox)) return;
    try {
      // A proxy's sign-in page, at the end of a redirect, must not be taken for the count.
      const answer = await fetch(badge.dataset.address ?? "", { headers: { "HX-Request": "true" }, redirect: "error" });
      if (!answer.ok) return;
      badge.innerHTML = await answer.text();
      retitle();
    } catch {
      // The next turn asks again.
    }
  }

  setInterval(refresh, everyMs);
  document.addEventListener("sluice:unread-changed", refresh);
  retitle();
})();
