// The playground, exercises, advisor and search, used as a visitor would use them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { unzipSync } from "fflate";
import { examples } from "../src/playground/examples.js";
import { program, repository, siteFolder, startSite } from "./support.js";

const exercise = "choose-gpu-a";
const answer = (name) => readFileSync(path.join(repository, "exercises", exercise, name), "utf8");
const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;

let site;
before(async () => (site = await startSite()));
after(() => site.close());

/** A test with a page of its own, which must end with no console error or outside request. */
function visit(name, body) {
  test(name, async (t) => {
    const { page, problems } = await site.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    t.after(() => page.context().close());
    await body(page, t);
    assert.deepEqual(problems, []);
  });
}

const native = (args, options = {}) => spawnSync(program, args, { encoding: "utf8", ...options }).stdout;
const shown = (scope, text) => scope.getByText(text).first().waitFor();
const press = (scope, name) => scope.getByRole("button", { name }).first().click();
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const scriptIn = async (scope) => (await scope.locator(".cm-line").allTextContents()).join("\n");
const finding = (page, rule) => page.locator(`.finding[data-rule="${rule}"]`);
const write = (scope, script) => scope.locator(".cm-content").fill(script);

async function widget(page, selector) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  await page.locator(`${selector}[data-state="ready"]`).waitFor();
  return page.locator(selector);
}

async function openPlayground(page, fragment = "") {
  await page.goto(site.url(`playground.html${fragment}`));
  return widget(page, '[data-widget="playground"]');
}

const openShared = (page, script, cluster) =>
  openPlayground(page, `#script=${encodeURIComponent(script)}&cluster=${encodeURIComponent(cluster)}`);

const exerciseSelector = (name) => `[data-widget="exercise"][data-exercise="${name}"]`;

function lessonWith(name) {
  const folder = path.join(siteFolder, "lessons");
  const mounts = (file) => readFileSync(path.join(folder, file), "utf8").includes(`"exercise" data-exercise="${name}"`);
  return site.url(
    `lessons/${readdirSync(folder)
      .filter((file) => file.endsWith(".html"))
      .find(mounts)}`,
  );
}

async function openExercise(page, name = exercise) {
  await page.goto("about:blank");
  await page.goto(lessonWith(name));
  return widget(page, exerciseSelector(name));
}

visit("a typed fault is underlined and listed, and its fix clears it", async (page) => {
  await openPlayground(page);
  await finding(page, "wrong-letter-case").waitFor();
  await write(page, "");
  await page.keyboard.type("#!/bin/bash\n#SBATCH --mem=24\n./run\n");
  await finding(page, "memory-unit").getByText("--mem=24 asks").waitFor();
  assert.equal((await page.locator(".cm-lintRange").allTextContents()).join(""), "--mem=24");
  assert.equal(
    await finding(page, "memory-unit").getByRole("link").getAttribute("href"),
    site.url("rules/memory-unit.html"),
  );
  await press(page, "Fix:");
  await shown(page, "No faults found");
  await shown(page.locator(".overview"), "24 GB a node");
  assert.equal(await scriptIn(page), "#!/bin/bash\n#SBATCH --mem=24G\n./run\n");
});

visit("Tab leaves the editor, and the draft survives a reload", async (page) => {
  await openPlayground(page);
  await write(page, "#!/bin/bash\n./mine\n");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".cm-content:focus").count(), 0);
  await shown(page, "No faults found");
  await page.reload();
  assert.equal(await scriptIn(await widget(page, '[data-widget="playground"]')), "#!/bin/bash\n./mine\n");
});

visit("a shared script keeps its BOM and CRLF, and fixes land after wide characters", async (page) => {
  await openShared(page, "\uFEFF#!/bin/bash\r\n#SBATCH -J 🧪🧪 --mem=16\r\n./run\r\n", "none");
  for (const rule of ["memory-unit", "byte-order-mark", "crlf"]) {
    await press(finding(page, rule), "Fix:");
    await finding(page, rule).waitFor({ state: "detached" });
  }
  assert.equal(await scriptIn(page), "#!/bin/bash\n#SBATCH -J 🧪🧪 --mem=16G\n./run\n");
});

visit("a fix can reach the end of the file", async (page) => {
  await openShared(page, "#!/bin/bash\n./run\n#SBATCH --time=1:00:00\n", "none");
  await press(page, "Fix:");
  await shown(page, "No faults found");
  assert.equal(await scriptIn(page), "#!/bin/bash\n#SBATCH --time=1:00:00\n./run\n");
});

visit("an opened file keeps its CRLF, and pasted text does not", async (page) => {
  await openPlayground(page);
  const script = "#!/bin/bash\r\n./run\r\n";
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "job.sh", mimeType: "text/plain", buffer: Buffer.from(script) });
  await finding(page, "crlf").waitFor();
  await page.evaluate((text) => navigator.clipboard.writeText(text), script);
  await page.locator(".cm-content").press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
  await shown(page, "No faults found");
});

visit("a share link brings back the script and a pasted profile", async (page) => {
  const script = "#!/bin/bash\n#SBATCH -p cpu\necho '100% a&b=(c) #é+'\n";
  const profile = 'format = 1\nname = "campus"\n[partition.short]\n';
  await openPlayground(page);
  await write(page, script);
  await page.getByLabel("Cluster", { exact: true }).selectOption({ label: "Paste a profile…" });
  await page.getByLabel("Profile (TOML)").fill(`${profile}max_tyme = 3\n`);
  await shown(page.locator(".failure"), "max_tyme");
  await page.getByLabel("Profile (TOML)").fill(profile);
  await press(page, "Share link");
  await shown(page, "Link copied");
  const other = await page.context().newPage();
  await openPlayground(other, new URL(await clipboard(page)).hash);
  await shown(other.locator(".overview"), "campus");
  assert.equal(await scriptIn(other), script);
  assert.equal(await other.getByLabel("Profile (TOML)").inputValue(), profile);
});

visit("a damaged link or an unknown cluster gets a message", async (page) => {
  await openPlayground(page, "#script=%23!%2Fbin%2");
  await shown(page, "This link is damaged");
  await openShared(page, "#!/bin/bash\n./shared\n", "atlantis");
  await shown(page, 'no built-in cluster "atlantis"');
  assert.equal(await scriptIn(page), "#!/bin/bash\n./shared\n");
});

visit("markup in a shared script or profile is shown, not run", async (page) => {
  const script = `#!/bin/bash\n#SBATCH -J '${markup}'\n#SBATCH -p '<img>'\n`;
  const playground = await openShared(page, script, "sagehen");
  const staysText = async (selector, text) => {
    await shown(page.locator(selector), text);
    assert.equal(await playground.locator("img:not(.cm-widgetBuffer), script").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  };
  await staysText(".finding", "<img>");
  await staysText(".overview", markup);
  assert.equal(await scriptIn(page), script);
  await openShared(page, script, `format = 1\nname = "campus"\n'${markup}' = 1\n`);
  await staysText(".failure", markup);
});

test("each example has faults, but for the last", () => {
  const faulty = examples.map(({ script, cluster }) => {
    const report = native(["--cluster", cluster, "--format", "json", "-"], { input: script });
    return JSON.parse(report).files[0].findings.length > 0;
  });
  assert.deepEqual(faulty, [...Array(examples.length - 1).fill(true), false]);
});

visit("a wrong and then a right answer are graded so, and survive a reload", async (page) => {
  let host = await openExercise(page);
  for (const [script, score, statuses] of [
    [answer("wrong/any-card.sh"), "Score: 2/6", ["failed", "passed", "skipped"]],
    [answer("solution.sh"), "Score: 6/6", ["passed", "passed", "passed"]],
  ]) {
    await write(host, script);
    await press(host, "Check my answer");
    await shown(host.getByRole("status"), score);
    await page.reload();
    host = await widget(page, exerciseSelector(exercise));
    await shown(host.getByRole("status"), score);
    assert.deepEqual(await host.locator(".check .badge").allTextContents(), statuses);
    assert.equal(await scriptIn(host), script);
  }
  await host.getByLabel("Your reason").selectOption("d");
  await shown(host, "edited since");
  await press(host, "Check my answer");
  await shown(host, "Score: 5/6");
});

visit("hints come one at a time, and a reset can be taken back after a reload", async (page) => {
  let host = await openExercise(page);
  await press(host, "Hint 1 of");
  assert.equal(await host.locator(".hints li").count(), 1);
  await write(host, "my work");
  await press(host, "Reset");
  assert.equal(await scriptIn(host), answer("starter.sh"));
  host = await openExercise(page);
  await press(host, "Hint 2 of");
  assert.equal(await host.locator(".hints li").count(), 2);
  await press(host, "Bring back my work");
  assert.equal(await scriptIn(host), "my work");
});

visit("an exercise shows its handouts and the linter's findings", async (page) => {
  await shown(await openExercise(page, "read-the-inventory"), "Handout: sinfo.txt");
  const host = await openExercise(page, "fix-the-gres");
  await press(host, "Run the linter");
  await host.locator(".finding").first().waitFor();
  assert.equal(await host.locator(".fix").count(), 0);
});

visit("without storage an exercise still works, and says that it is not kept", async (page) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  const host = await openExercise(page);
  await write(host, answer("solution.sh"));
  await press(host, "Check my answer");
  await shown(host, "Score: 6/6");
  await shown(host, "not keeping your work");
});

visit("progress shows the work, and its download is what the program grades", async (page, t) => {
  await write(await openExercise(page), answer("solution.sh"));
  await page.waitForFunction(() => localStorage.length > 0);
  await page.goto(site.url("lessons/index.html"));
  const host = await widget(page, '[data-widget="progress"]');
  await shown(host, /^1 of \d+ exercises done/);
  const row = host.locator(`[data-exercise="${exercise}"]`);
  assert.equal(await row.locator(".badge").textContent(), "done");
  assert.ok((await row.getByRole("link").getAttribute("href")).startsWith(lessonWith(exercise)));

  const [download] = await Promise.all([page.waitForEvent("download"), press(host, "Download")]);
  const folder = mkdtempSync(path.join(tmpdir(), "sbatchlint-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(await download.path())))) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), bytes);
  }
  assert.match(native(["grade", exercise, folder]), /Score: 6\/6/);
  const listed = native(["exercise", "list"], { cwd: path.join(folder, "sbatchlint-work") });
  assert.match(listed, new RegExp(`${exercise}.*done|done.*${exercise}`));
  assert.doesNotMatch(listed, /missing/);
});

visit("the engine and the editor load only when a widget comes into view", async (page) => {
  const fetched = [];
  page.context().on("request", (request) => fetched.push(path.basename(request.url())));
  await page.goto(lessonWith(exercise), { waitUntil: "networkidle" });
  assert.deepEqual(
    fetched.filter((name) => /^(worker|exercise-|sbatchlint\.)/.test(name)),
    [],
  );
  await widget(page, exerciseSelector(exercise));
  assert.ok(fetched.includes("worker.js"));
});

visit("the advisor draws the need and gives the program's directives", async (page) => {
  const advised = (...args) => JSON.parse(native(["advise", "--cluster", "sagehen", "--format", "json", ...args]));
  await page.goto(site.url("choose.html"));
  const host = await widget(page, '[data-widget="advisor"]');
  await host.getByLabel("GPU memory, such as").fill("60G");
  await shown(host, "Need: 60 GB");
  const small = host.locator(".too-small", { hasText: "l40s" });
  const width = async (bar) => (await small.locator(bar).boundingBox()).width;
  assert.equal(((await width(".bar-need")) / (await width(".bar-card"))).toFixed(2), (60 / 48).toFixed(2));
  await press(host.locator(".choice"), "Copy");
  await shown(host, "Copied");
  assert.deepEqual((await clipboard(page)).trim().split("\n"), advised("--gpu-memory", "60G").choices[0].directives);

  await host.getByLabel("a100", { exact: true }).check();
  await shown(host, "Best choice: 1 × rtxpro6000");
  await host.getByLabel("GPU memory, such as").fill("lots");
  await shown(host.locator(".failure"), "lots");
  await host.getByLabel("What I know").selectOption("model");
  await host.getByLabel("Task").selectOption("lora");
  await shown(host, `Need: ${(advised("--params", "7B", "--task", "lora").need_mb / 1024).toFixed(1)} GB`);
});

visit("search finds a rule's page, and takes any text", async (page) => {
  await page.goto(site.url(`search.html?q=${encodeURIComponent(`(${markup}`)}`));
  const host = await widget(page, '[data-widget="search"]');
  await shown(host, "0 results");
  await host.getByRole("searchbox").fill("Memory-Unit");
  await host.getByRole("link").first().click();
  await page.waitForURL(site.url("rules/memory-unit.html"));
  const block = page.locator(".copyable").first();
  await press(block, "Copy");
  await shown(block, "Copied");
  assert.equal(await clipboard(page), await block.locator("pre").textContent());
});
