import { render } from "preact";
import { App } from "./app.js";

render(<App />, document.getElementById("app")!);
// Loaded now, so that it does not hold up the page while training has every core.
import("./charts.js").catch(() => {});
