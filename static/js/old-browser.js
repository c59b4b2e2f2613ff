/**
 * Shows the notice in base.html to a browser that is too old. Such a browser may not parse the
 * modules, so this is a classic script, in ES5.
 *
 * Each test is of the last thing that one family gained: popovers in Firefox 125, `reset` in
 * Safari 17.2 and subgrid in Chrome 117.
 */
/** @type {HTMLElement} */ (document.getElementById("old-browser")).hidden =
  "popover" in HTMLElement.prototype &&
  "reset" in CanvasRenderingContext2D.prototype &&
  CSS.supports("grid-template-columns", "subgrid");
