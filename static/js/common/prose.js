/** Text that the server made from Markdown, with raw HTML switched off. */

const SCRIPTED = /(\p{L})⁽([⁰-⁹¹²³ˡᴸ⁺⁻]+)⁾([₀-₉ᵢⱼₖ]*)/gu;
/** A tag or some MathML, which are passed over, or terms with signs between them. */
const FORMULA = /<math.*?<\/math>|<[^>]*>|[^\s<>]+(?: [=+−×/←] [^\s<>]+)+/g;
const LONGEST_UNBROKEN = 26;

/** @param {string} text */
const keepWhole = (text) =>
  text.startsWith("<") || text.length > LONGEST_UNBROKEN
    ? text
    : `<span class="unbroken">${text}</span>`;

/** Sets a name such as δ⁽²⁾₁ as the inspector does, with its scripts stacked, and keeps a short formula on one line. @param {string} markup @param {string} notation */
export function typeset(markup, notation) {
  const [open, close] = notation === "theta" ? "()" : "[]";
  // Markdown aligns a table's cells with a style, which the security policy forbids.
  return markup
    .replaceAll(' style="text-align:', ' data-align="')
    .replace(FORMULA, keepWhole)
    .replace(SCRIPTED, (_, letter, above, below) => {
      const base = `<mi${"ΘΔ".includes(letter) ? ' mathvariant="normal"' : ""}>${letter}</mi>`;
      // An upright l would be read as a 1.
      const layer = above.normalize("NFKC").replace(/l/i, "</mn><mi>$&</mi><mn>");
      const sup = `<mrow><mn>${open}${layer}${close}</mn></mrow>`;
      const indices = [...below.normalize("NFKC")].join(
        "ΘΔW".includes(letter) && below.length === 2 ? "," : "",
      );
      const inside = below
        ? `<msubsup>${base}<mn>${indices}</mn>${sup}</msubsup>`
        : `<msup>${base}${sup}</msup>`;
      return `<math>${inside}</math>`;
    });
}
