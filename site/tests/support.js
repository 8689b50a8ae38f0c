// Serves the built site ($SITE, or build/site) on loopback and opens its pages in headless Chromium.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const siteFolder = path.resolve(process.env.SITE ?? path.join(repository, "build/site"));
/** The native program, which the browser's answers are compared with. */
export const program = process.env.SBATCHLINT ?? path.join(repository, "build/sbatchlint");

// Serving below the root makes any absolute link fail.
const prefix = "/some/prefix/";
const contentTypes = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

async function respond(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  const name = pathname.slice(prefix.length) + (pathname.endsWith("/") ? "index.html" : "");
  const file = path.join(siteFolder, name);
  const body = pathname.startsWith(prefix) ? await readFile(file).catch(() => null) : null;
  if (body === null) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": contentTypes[path.extname(file)] ?? "text/plain" }).end(body);
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const found = candidates.find(existsSync);
  if (!found) throw new Error("the browser tests need chromium on PATH");
  return found;
}

/**
 * Starts the server and the browser. `newPage(options)` gives a page with storage of its own (the options are those of
 * a Playwright context), and `problems`, which collects its console errors, failed loads and outside requests.
 */
export async function startSite() {
  if (!existsSync(siteFolder)) throw new Error(`${siteFolder} does not exist: run scripts/site first`);
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const server = createServer(respond);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;

  async function newPage(options = {}) {
    const context = await browser.newContext(options);
    const problems = [];
    await context.route(
      (url) => url.origin !== origin,
      (route) => {
        problems.push(`outside request: ${route.request().url()}`);
        return route.abort();
      },
    );
    context.on("console", (message) => message.type() === "error" && problems.push(`console: ${message.text()}`));
    context.on("weberror", (error) => problems.push(`exception: ${error.error().message}`));
    context.on("response", (reply) => reply.status() >= 400 && problems.push(`${reply.status()}: ${reply.url()}`));
    return { page: await context.newPage(), problems };
  }

  async function close() {
    await browser.close();
    server.close();
  }

  return { url: (page = "") => origin + prefix + page, newPage, close };
}
