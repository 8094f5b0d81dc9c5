import "@fontsource-variable/newsreader/opsz.css";
import "@fontsource-variable/public-sans/wght.css";
import "virtual:report.css";
import "./styles/controls.css";
import "./styles/ask.css";
import "./styles/history.css";
import "./styles/run.css";
import { render } from "preact";
import { App } from "./app.tsx";

render(<App />, document.body.appendChild(document.createElement("div")));
