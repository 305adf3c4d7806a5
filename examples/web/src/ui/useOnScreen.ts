import { useCallback, useState } from "react";

/** Returns a ref, and whether its element is in view or nearly so. */
export function useOnScreen(rootMargin = "300px") {
  const [onScreen, setOnScreen] = useState(false);
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new IntersectionObserver((entries) => setOnScreen(entries.at(-1)!.isIntersecting), { rootMargin });
    observer.observe(element!); // React passes null only to a ref without a cleanup.
    return () => observer.disconnect();
  }, [rootMargin]);
  return [ref, onScreen] as const;
}
