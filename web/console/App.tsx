import { useCallback, useEffect, useState } from "react";

import { ApiProvider } from "./api/context";
import { type Failure, toFailure } from "./api/request";
import { Shell } from "./Shell";
import { endLogin, forget, resume, type Session } from "./signin/session";
import { SignIn } from "./signin/SignIn";
import { DialogProvider } from "./ui/Dialog";
import { Loading, Problem } from "./ui/States";
import { ToastProvider } from "./ui/Toast";

type State =
  | { is: "starting"; failure?: Failure }
  | { is: "signed out"; message?: string }
  | { is: "signed in"; session: Session };

/** All data lives in the components under ApiProvider, so none is left once the admin is signed out. */
export function App({ pageToken }: { pageToken: string }) {
  const [state, setState] = useState<State>({ is: "starting" });

  function start() {
    setState({ is: "starting" });
    resume(pageToken).then(
      ({ session, message }) => setState(session ? { is: "signed in", session } : { is: "signed out", message }),
      (error) => setState({ is: "starting", failure: toFailure(error) }),
    );
  }
  useEffect(start, []);

  // A late refusal of an earlier login must not sign out whoever came next.
  const turnAway = useCallback((refused: Session, message: string) => {
    forget(refused);
    void endLogin(refused);
    setState((was) => (was.is === "signed in" && was.session === refused ? { is: "signed out", message } : was));
  }, []);

  async function signOut(session: Session) {
    forget(session);
    history.replaceState(null, "", location.pathname);
    setState({ is: "signed out" });
    if (!(await endLogin(session))) {
      const message = "You are signed out here, but Kith could not be told. The login lasts until it lapses or is ended.";
      setState((was) => (was.is === "signed out" ? { ...was, message } : was));
    }
  }

  switch (state.is) {
    case "starting":
      return <main className="gate"><h1>Kith console</h1>{state.failure ? <Problem failure={state.failure} retry={start} /> : <Loading />}</main>;
    case "signed out":
      return <SignIn message={state.message} onSignedIn={(session) => setState({ is: "signed in", session })} />;
    case "signed in":
      return (
        <ApiProvider session={state.session} onRefused={turnAway}>
          <ToastProvider>
            <DialogProvider><Shell onSignOut={() => void signOut(state.session)} /></DialogProvider>
          </ToastProvider>
        </ApiProvider>
      );
  }
}
