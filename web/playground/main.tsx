import { GraphiQL } from "graphiql";
import { createRoot } from "react-dom/client";

import { createFetcher } from "./fetcher";
import { Session } from "./session";

import "graphiql/style.css";
import "./page.css";

/** What internal/api/playground writes into the page. */
interface Settings {
  token: string;
  examples: { query: string; variables: string }[];
}

const root = document.getElementById("playground");
if (!root?.dataset.settings) {
  throw new Error("the page has no playground settings");
}
const { token, examples } = JSON.parse(root.dataset.settings) as Settings;

// The dialogs add a style element, and look for the page's nonce under this name.
Object.assign(globalThis, { __webpack_nonce__: root.nonce });

const newTab = "# Ctrl-Space completes, and Ctrl-Enter runs.\n\n";
const page = createRoot(root);
const endpoint = new URL("/graphql", location.href);
const session = new Session(endpoint, token, (handle) => render(handle ? `Signed in as ${handle}` : "Not signed in"));
const fetcher = createFetcher(endpoint, session);

function render(status: string): void {
  page.render(
    <GraphiQL fetcher={fetcher} defaultTabs={examples} defaultQuery={newTab} defaultEditorToolsVisibility="variables">
      <GraphiQL.Logo>
        <span role="status" className="session">
          {status}
        </span>
        Kith
      </GraphiQL.Logo>
    </GraphiQL>,
  );
}

render("");
void session.refresh();
