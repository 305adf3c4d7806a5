import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";

/** Returns a function that goes back, or home if the user came by a link from elsewhere. */
export function useGoBack() {
  const navigate = useNavigate();
  // React Router numbers the app's entries in the history.
  const cameByLink = () => (history.state as { idx: number }).idx === 0;
  return () => void (cameByLink() ? navigate("/", { replace: true }) : navigate(-1));
}

/** The top of a screen that is not in the navigation bar. */
export function Heading({ children }: { children: ReactNode }) {
  return (
    <header className="heading">
      <button className="plain" aria-label="Back" onClick={useGoBack()}><ArrowLeft /></button>
      <h1>{children}</h1>
    </header>
  );
}
