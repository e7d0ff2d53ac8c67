// Runs before the first paint, so that a dark page never flashes white.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  const root = document.documentElement.dataset;
  const apply = () => (root.bsTheme = localStorage.getItem("theme") ?? systemTheme());
  apply();
  system.addEventListener("change", apply);

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-switch-theme]")) return;
    const chosen = root.bsTheme === "dark" ? "light" : "dark";
    // Switching back to what the system asks for means following it again.
    if (chosen === systemTheme()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", chosen);
    apply();
  });
})();
