// Stands in for your own router.
import { useEffect, useState } from "react";

export function useRouter() {
  const [route, setRoute] = useState(location.pathname);
  useEffect(() => {
    const follow = () => setRoute(location.pathname);
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  function navigate(path: string) {
    history.pushState(null, "", path);
    setRoute(location.pathname);
  }
  return { route, navigate };
}
