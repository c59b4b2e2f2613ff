/** The API's reference page. */
/** @type {any} */ (window).SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger",
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  // Either would break the content security policy.
  validatorUrl: null,
  syntaxHighlight: false,
});
