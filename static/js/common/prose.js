/** Text that the server made from Markdown, with raw HTML switched off. */

const SCRIPTED = /(\p{L})⁽([⁰-⁹¹²³ˡᴸ⁺⁻]+)⁾([₀-₉ᵢⱼₖ]*)/gu;

/** Sets a name such as δ⁽²⁾₁ as the inspector does, with its scripts stacked. @param {string} markup */
export const typeset = (markup) =>
  // Markdown aligns a table's cells with a style, which the security policy forbids.
  markup
    .replaceAll(' style="text-align:', ' data-align="')
    .replace(SCRIPTED, (_, letter, above, below) => {
      const base = `<mi${"ΘΔ".includes(letter) ? ' mathvariant="normal"' : ""}>${letter}</mi>`;
      const sup = `<mn>(${above.normalize("NFKC")})</mn>`;
      const indices = [...below.normalize("NFKC")].join(
        "ΘΔ".includes(letter) && below.length === 2 ? "," : "",
      );
      const inside = below
        ? `<msubsup>${base}<mn>${indices}</mn>${sup}</msubsup>`
        : `<msup>${base}${sup}</msup>`;
      return `<math>${inside}</math>`;
    });
