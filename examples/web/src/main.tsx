import "./style.css";

import { ApolloProvider } from "@apollo/client/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";

import { App } from "./App";
import { client } from "./kith/client";
import { token } from "./kith/session";
import { SignIn } from "./SignIn";
import { Toast } from "./ui/Toast";

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <ApolloProvider client={client}>
      <BrowserRouter>{token ? <App /> : <SignIn />}</BrowserRouter>
      <Toast />
    </ApolloProvider>
  </StrictMode>,
);
