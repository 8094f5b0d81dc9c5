import { defineConfig, type Plugin } from "vite";
import { STYLES } from "../src/report/html/styles.ts";

const REPORT_STYLES = "virtual:report.css";

/** The export's styles as a file, because the page's policy allows none inline. */
const reportStyles: Plugin = {
  name: "report-styles",
  resolveId: (id) => (id === REPORT_STYLES ? `\0${id}` : null),
  load: (id) => (id === `\0${REPORT_STYLES}` ? STYLES : null),
};

export default defineConfig({
  plugins: [reportStyles],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: false,
    // The registry can load any protocol, and the page never asks it to.
    rolldownOptions: { external: /\/protocol\.ts$/ },
    license: { fileName: "licenses.md" },
    // Older targets would have light-dark() rewritten, which the theme switch relies on.
    cssTarget: ["chrome123", "firefox128", "safari17.5"],
  },
});
