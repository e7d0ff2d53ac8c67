// Keeps the menu's count of unread conversations fresh. It fails in silence, since the page that it is on may be
// about something else. In the inbox the count is also in the title, so there it goes on in a hidden tab.
(() => {
  const everyMs = 15000;
  const badge = document.getElementById("unread");
  if (!badge) return;
  const inInbox = badge.closest("[aria-current]") !== null;
  const title = document.title;
  const timer = setInterval(refresh, everyMs);

  function retitle() {
    const count = badge?.querySelector(".rail-count")?.textContent;
    if (inInbox) document.title = count ? `(${count}) ${title}` : title;
  }

  async function refresh() {
    if (!badge || (document.hidden && !inInbox)) return;
    try {
      const answer = await fetch(badge.dataset.address ?? "", { headers: { "HX-Request": "true" } });
      if (answer.status === 401) clearInterval(timer);
      if (!answer.ok) return;
      badge.innerHTML = await answer.text();
      retitle();
    } catch {
      // The next turn asks again.
    }
  }

  document.addEventListener("sluice:unread-changed", refresh);
  retitle();
})();
