// Light or dark: the system's choice, until the user makes one.

import { $ } from "./dom.js";

export function setUpTheme() {
  const style = document.documentElement.style;
  style.colorScheme = localStorage.getItem("purport-theme") ?? "";
  $("theme").onclick = () => {
    const now = style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    style.colorScheme = now === "dark" ? "light" : "dark";
    localStorage.setItem("purport-theme", style.colorScheme);
  };
}
