import { GraphiQL } from "graphiql";
import { createRoot } from "react-dom/client";

import { createFetcher } from "./fetcher";
import { forgetHeaders } from "./storage";

import "graphiql/style.css";
import "./page.css";

/** What internal/playground writes into the page. */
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

const headers = token ? JSON.stringify({ Authorization: `Bearer ${token}` }, null, 2) : undefined;
if (token) {
  forgetHeaders();
}

createRoot(root).render(
  <GraphiQL
    fetcher={createFetcher(new URL("/graphql", location.href))}
    defaultTabs={examples.map(({ query, variables }) => ({ query, variables, headers }))}
    defaultHeaders={headers}
    defaultEditorToolsVisibility
  >
    <GraphiQL.Logo>Kith</GraphiQL.Logo>
  </GraphiQL>,
);
