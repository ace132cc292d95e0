// The theme and the outline. This runs before the page is drawn, so a chosen theme never flashes.
(() => {
  const KEY = "logitbook-theme";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

  try {
    root.dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Storage can be forbidden; the system's theme then applies.
  }

  /** @param {Element} button */
  function switchThemes(button) {
    const show = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      const dark = !isDark();
      // Choosing the system's theme goes back to following the system.
      const theme = dark === system.matches ? "" : dark ? "dark" : "light";
      root.dataset.theme = theme;
      show();
      try {
        localStorage.setItem(KEY, theme);
      } catch {
        // The choice then lasts for this page.
      }
    });
    system.addEventListener("change", show);
    show();
  }

  function followReader() {
    const links = [...document.querySelectorAll(".lb-outline a")].map((link) => {
      const id = decodeURIComponent(link.getAttribute("href")?.slice(1) ?? "");
      return { link, heading: document.getElementById(id) };
    });
    const update = () => {
      const current = links.findLast(
        ({ heading }) => heading && heading.getBoundingClientRect().top < innerHeight / 4,
      );
      for (const { link, heading } of links) {
        link.ariaCurrent = heading === current?.heading ? "location" : null;
      }
    };
    addEventListener("scroll", update, { passive: true });
    update();
  }

  /** @param {Element} heading */
  function addPermalink(heading) {
    const link = document.createElement("a");
    link.className = "lb-permalink";
    link.href = `#${encodeURIComponent(heading.id)}`;
    link.ariaLabel = "本节的链接";
    heading.append(link);
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll(".logitbook :is(h2, h3)[id]").forEach(addPermalink);
    document.querySelectorAll(".lb-theme").forEach(switchThemes);
    followReader();
    const chapters = document.getElementById("lb-chapters");
    chapters?.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a")) chapters.togglePopover(false);
    });
  });
})();
