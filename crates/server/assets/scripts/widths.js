/** The widths that the reader has given the side panels. This runs before the page is drawn. */

const { style } = document.documentElement;

/**
 * @param {string} panel
 * @param {string} width Empty for the usual one.
 */
export function setWidth(panel, width) {
  style.setProperty(`--${panel}-width`, width);
  try {
    localStorage.setItem(`fathom-${panel}-width`, width);
  } catch {
    // Without storage, the width lasts as long as the page.
  }
}

try {
  for (const panel of ["tree", "outline", "uses"]) {
    style.setProperty(`--${panel}-width`, localStorage.getItem(`fathom-${panel}-width`));
  }
} catch {
  // Without storage, the panels have their usual widths.
}
