import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, suite, test } from "node:test";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { compile } from "../../src/index.ts";
import { example } from "../report/support.ts";
import { PROJECT_ROOT } from "../support/environment.ts";
import { CHROMIUM, needsChromium, serve } from "./support.ts";

suite("the playground", needsChromium, () => {
  let server: Awaited<ReturnType<typeof serve>>;
  let browser: Browser;
  let page: Page;
  const errors = [];
  const requests = new Set();

  before(async () => {
    server = await serve();
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });
    page = await browser.newPage({ viewport: { width: 1400, height: 1400 } });
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("request", (request) => requests.add(request.url().split("#")[0]));
    await page.goto(server.url);
    await shows("#status.fine", "Compiled");
  });

  after(async () => {
    await browser?.close();
    server?.stop();
  });

  const find = (selector, hasText) => page.locator(selector, { hasText }).first();
  const shows = (selector, text) => find(selector, text).waitFor();

  async function drop(files) {
    const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
    await page.evaluate((each) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of each) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.querySelector("#source .cm-content").dispatchEvent(event);
    }, listed);
  }

  test("pointing at a line lights its code, which has its colour and its pressure", async () => {
    await find("#source .cm-line", "%halved = lshr").hover();
    await shows("#assembly .lit", "v_lshrrev_b32");
    const classes = await Promise.all(["#source", "#assembly"].map((id) => find(`${id} .lit`).getAttribute("class")));
    assert.equal(classes[0], classes[1]);
    await shows(".vgprs .pressure.peak", /^\d+$/);
  });

  test("a divergent value is shaded and explained, and a uniform one is not shaded", async () => {
    await find("#source .divergent", "%total").click();
    await shows("#explanation .join", "%total = phi");
    assert.match(await find("#explanation .step").textContent(), /workitem\.id\.x/);
    assert.equal(await page.locator("#source .divergent", { hasText: "%counted" }).count(), 0);
  });

  test("typing compiles, an error is marked where it is, and the URL keeps the text", async () => {
    await find("#source .cm-line", "%tripled = mul").click();
    await page.keyboard.press("End");
    await page.keyboard.type("x");
    await shows("#status.failed", "line 21");
    await shows("#source .cm-lintRange-error", "3");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("45");
    await shows("#assembly .cm-line", "0x159");
    await page.selectOption("#cpu", "gfx900");
    await page.waitForURL(/cpu=gfx900.*source=/);
    await page.reload();
    await shows("#source .cm-line", "mul i32 %n, 345");
    await shows("#assembly .cm-line", "s_load_dword");
  });

  test("it shows the code after a pass", async () => {
    await page.selectOption("#pass", "exec-masks");
    await shows("#assembly .cm-line", "collatz after exec-masks");
    await page.selectOption("#pass", "");
  });

  test("the keyboard reaches the graph, which marks divergent branches", async () => {
    await page.selectOption("#example", "barrier");
    await page.focus("#assembly-tab");
    await page.keyboard.press("ArrowRight");
    await shows("#graph .node", "summed");
    assert.deepEqual(await page.locator("#graph .node.parting .name").allTextContents(), ["round", "summed"]);
    await find("#graph .node", "write").press("Enter");
    await shows("#graph .node.current", "write");
  });

  test("each example runs, and a pixel shader is drawn", async () => {
    await page.keyboard.press("Control+Enter");
    for (const name of ["barrier", "waterfall", "collatz", "mandelbrot"]) {
      await page.selectOption("#example", name);
      await shows("#run h2", `passed${JSON.parse(example(`${name}.launch.json`))[0].name}`);
    }
    const [inside, outside] = await find("#run canvas").evaluate((canvas) =>
      [240, 20].map((x) => [...canvas.getContext("2d").getImageData(x, 100, 1, 1).data]),
    );
    assert.deepEqual(inside, [0, 0, 0, 255]);
    assert.ok(outside[2] > 40);
  });

  test("a finding leads to its line, and a launch that does not end can be stopped", async () => {
    const racing = example("barrier.ll").replace("call void @llvm.amdgcn.s.barrier()", "");
    await drop({ "race.ll": racing, "race.json": example("barrier.launch.json") });
    await find("#run button.message", "ds_").click();
    await shows("#source .lit", "addrspace(3)");
    await drop({
      "endless.ll": racing
        .replace("icmp ne i32 %half, 0", "icmp ne i32 %half, %first")
        .replace("%stride, 1", "%stride, 0"),
    });
    await page.click("#stop");
    await shows("#run", "Stopped.");
  });

  test("names are only ever text", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const source = example("collatz.ll")
      .replace("@collatz", `@"${markup}"`)
      .replaceAll(/%?\bloop\b(?!\s+on)/g, (word) => `${word[0] === "%" ? "%" : ""}"<img src=y>"`)
      .replaceAll(/%?\bdone\b/g, (word) => `${word[0] === "%" ? "%" : ""}__proto__`)
      .replaceAll("%total", `%"${markup}"`);
    const launch = example("collatz.launch.json").replace('"collatz"', `"${markup}"`).replace("steps of", markup);
    await drop({ [`${markup}.ll`]: `\uFEFF${source.replaceAll("\n", "\r\n")}`, "a.json": launch });
    await shows("#run h2", `passed${markup}`);
    await find("#source .divergent", markup).click();
    for (const [tab, selector, text] of [
      ["explanation", "#explanation .verdict", markup],
      ["graph", "#graph .name", "<img src=y>"],
      ["graph", "#graph .name", "__proto__"],
      ["stats", "#stats h2", markup],
      ["assembly", "#assembly .cm-line", markup],
    ]) {
      await page.click(`#${tab}-tab`);
      await shows(selector, text);
      assert.equal(await page.locator("img[src]").count(), 0);
    }
    await drop({ "bad.ll": `define void @f() {\n  br label %"${markup}"\n}` });
    await shows("#messages", markup);
    assert.equal(await page.locator("img[src]").count(), 0);
  });

  test("a code object opens, and Back returns to the text before it", async () => {
    await drop({ "k.hsaco": compile(example("barrier.ll"), { cpu: "gfx1201", filetype: "hsaco" }).output });
    await shows("#summary", "sum");
    await shows("#assembly .cm-line", "gfx1201");
    await page.goBack();
    await shows("#source .cm-line", "define void @f()");
  });

  test("it asked for nothing but its own files, and had no errors", () => {
    const fetched = [...requests].filter((url) => !url.startsWith("blob:")).sort();
    assert.deepEqual(
      fetched,
      ["", "playground.css", "playground.js"].map((name) => server.url + name),
    );
    assert.deepEqual(errors, []);
  });

  test("it works from a file, survives a damaged link, and follows the theme", async () => {
    await page.goto(`${pathToFileURL(join(PROJECT_ROOT, "dist/playground/index.html"))}#source=AAAA&cpu=none`);
    await shows("#notice", "damaged");
    await shows("#assembly .cm-line", "s_endpgm");
    const paper = () => find(".pane").evaluate((pane) => getComputedStyle(pane).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
    await page.click("#theme");
    assert.equal(await paper(), light);
  });
});
