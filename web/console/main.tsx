import "./style/base.css";
import "./style/layout.css";
import "./style/controls.css";
import "./style/screens.css";

import { createRoot } from "react-dom/client";

import { App } from "./App";

// A page from the back/forward cache may hold the data of an admin who has signed out since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const root = document.getElementById("console")!;
createRoot(root).render(<App pageToken={root.dataset.token ?? ""} />);
