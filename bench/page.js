import { libraryPage, serve } from "../test/system/chromium.js";

/** Keeps the page's long tasks in the global `tasks`. Chromium reports only those of 50 ms or more. */
export function watchTasks() {
  globalThis.tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
}

/** Runs `action` on a page that has the library, with `files` served beside it. */
export async function inPage(browser, files, headers, action) {
  const server = await serve({ ...libraryPage(files), headers });
  try {
    await using page = await browser.newPage();
    await page.addInitScript(watchTasks);
    await page.goto(server.url);
    return await action(page, server);
  } finally {
    server.close();
  }
}
