import { X } from "lucide-react";
import { createContext, type ReactNode, useCallback, useContext, useEffect, useState } from "react";

type Kind = "success" | "failure";

const ToastContext = createContext<(message: ReactNode, kind?: Kind) => void>(() => {});

export const useToast = () => useContext(ToastContext);

const successSeconds = 6;

/** Shows the outcome of the last action. A failure stays until it is closed. */
export function ToastProvider({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<{ message: ReactNode; kind: Kind }>();
  const show = useCallback((message: ReactNode, kind: Kind = "success") => setToast({ message, kind }), []);
  useEffect(() => {
    const timer = toast?.kind === "success" ? setTimeout(() => setToast(undefined), successSeconds * 1000) : undefined;
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <ToastContext.Provider value={show}>
      {children}
      <div className="toasts" role="status">
        {toast && (
          <div className={`toast ${toast.kind}`}>
            <span>{toast.message}</span>
            <button className="plain" aria-label="Close" onClick={() => setToast(undefined)}><X /></button>
          </div>
        )}
      </div>
    </ToastContext.Provider>
  );
}
