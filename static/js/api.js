/** The API's reference page. */
/** @type {any} */ (window).SwaggerUIBundle({
  url: "openapi.json",
  // Its own headings skip a level, and its title lies outside every landmark.
  onComplete: () =>
    requestAnimationFrame(() => {
      for (const heading of document.querySelectorAll("h3.opblock-tag")) heading.ariaLevel = "2";
      const about = document.querySelector(".information-container");
      Object.assign(about ?? {}, { role: "region", ariaLabel: "About the API" });
    }),
  dom_id: "#swagger",
  tryItOutEnabled: true,
  defaultModelsExpandDepth: -1,
  // Either would break the content security policy.
  validatorUrl: null,
  syntaxHighlight: false,
});
