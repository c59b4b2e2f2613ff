// Evaluated in a page, it lists whatever is clipped, overlapping, collapsed or too wide.
(smallestType) => {
  const faults = new Set();
  const SLACK = 2;
  const CONTROLS = "button:not(.neuron, .term), select, input, textarea, .neuron > .box";
  const PILLS = ".card, .button, .bias, .delta, .edge-label, .notice, .stepper, .banner, dialog";
  const LEAST = {
    "#plane": 90,
    "#diagram": 120,
    "#loss-chart": 45,
    ".sheet": 60,
    ".pad": 120,
  };
  const root =
    document.querySelector(".menu:popover-open") ??
    document.querySelector("dialog[open]") ??
    document.body;

  const isSeen = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !element.closest(".hidden-text, option, #tooltip, .toast, .waiting, .embed #slide-title");
  const named = (element, text) =>
    `${element.closest("[id]")?.id} ${element.getAttribute("class") ?? element.tagName} “${text.trim().slice(0, 30)}”`;
  const sticksOut = (box, frame, [low, high]) =>
    box[low] < frame[low] - SLACK || box[high] > frame[high] + SLACK;
  const AXES = { overflowX: ["left", "right"], overflowY: ["top", "bottom"] };

  /** What can be seen of a box. It may be scrolled out of sight, but not cut off for good. */
  function visiblePart(box, element, name) {
    const part = { left: box.left, right: box.right, top: box.top, bottom: box.bottom };
    const scrolls = new Set();
    for (let above = element; above !== root.parentElement; above = above.parentElement) {
      const [style, frame] = [getComputedStyle(above), above.getBoundingClientRect()];
      for (const [axis, ends] of Object.entries(AXES)) {
        const isBounded = style[axis] !== "visible" && above !== document.body;
        if (/auto|scroll/.test(style[axis])) scrolls.add(axis);
        const hasEllipsis = style.textOverflow === "ellipsis";
        const mustFit = (isBounded || above.matches(PILLS)) && !scrolls.has(axis) && !hasEllipsis;
        if (mustFit && sticksOut(part, frame, ends)) faults.add(`clipped: ${name}`);
        if (!isBounded) continue;
        part[ends[0]] = Math.max(part[ends[0]], frame[ends[0]]);
        part[ends[1]] = Math.min(part[ends[1]], frame[ends[1]]);
      }
      if (style.position === "fixed") break;
    }
    return part;
  }

  const things = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const element = node.parentElement;
    const size = Number.parseFloat(getComputedStyle(element).fontSize);
    if (!node.data.trim() || !size || !isSeen(element) || element.matches("textarea")) continue;
    const name = named(element, node.data);
    if (size < smallestType) faults.add(`${size} px: ${name}`);
    const range = document.createRange();
    range.selectNodeContents(node);
    for (const line of range.getClientRects()) {
      // A line's box is taller than its letters.
      const middle = (line.top + line.bottom) / 2;
      const letters = { ...line.toJSON(), top: middle - 0.35 * size, bottom: middle + 0.4 * size };
      things.push({ element, name, box: visiblePart(letters, element, name) });
    }
  }
  for (const element of [...root.querySelectorAll(CONTROLS)].filter(isSeen)) {
    const name = named(element, element.ariaLabel ?? element.textContent);
    const box = visiblePart(element.getBoundingClientRect(), element.parentElement, name);
    things.push({ element, name, box });
  }

  // What floats or sticks is meant to have the rest pass under it.
  const layerOf = (element) =>
    element.closest(".fold-line, .sheet-bar, .presenting .remote, .menu > .close");
  const belongTogether = (a, b) =>
    a.contains(b) ||
    b.contains(a) ||
    layerOf(a) !== layerOf(b) ||
    (a.closest("math") && a.closest("math") === b.closest("math")) ||
    ([a, b].some((each) => each.matches(".box")) && a.closest(".neuron") === b.closest(".neuron"));
  const shared = (a, b, [low, high]) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  for (const [index, one] of things.entries()) {
    for (const other of things.slice(0, index)) {
      const meet = Object.values(AXES).every((ends) => shared(one.box, other.box, ends) > SLACK);
      if (meet && !belongTogether(one.element, other.element))
        faults.add(`overlapping: ${other.name} and ${one.name}`);
    }
  }

  for (const [selector, least] of Object.entries(LEAST)) {
    const part = root.querySelector(selector);
    const { width, height } = part?.getBoundingClientRect() ?? {};
    const isWhole = selector === ".sheet" && part?.scrollHeight <= part?.clientHeight + 1;
    if (part && isSeen(part) && !isWhole && Math.min(width, height) < least)
      faults.add(`collapsed: ${selector} is ${Math.round(width)} × ${Math.round(height)}`);
  }
  const columns = root.querySelectorAll(".sidebar, .results, .lesson, .keys");
  for (const part of [root === document.body ? document.documentElement : root, ...columns]) {
    if (part.scrollWidth > part.clientWidth + 1) faults.add(`sideways: ${named(part, "")}`);
  }
  return [...faults];
};
