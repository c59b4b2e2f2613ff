from tests.support.typed_numbers import CASES

READ = """async ([name, texts]) => {
  const script = document.querySelector("script[type=module][src]").src;
  const module = await import(new URL("common/typed-number.js", script));
  return texts.map((text) => {
    try { return module[name](text); } catch (error) { return error.message; }
  });
}"""


def test_the_page_reads_typed_numbers_as_the_server_does(visit):
    page = visit().page
    for name, cases in {
        "typedNumber": CASES["numbers"] | CASES["refused"],
        "typedCount": CASES["counts"] | {"2,5": "“2,5” is not a whole number"},
    }.items():
        assert dict(zip(cases, page.evaluate(READ, [name, list(cases)]), strict=True)) == cases
