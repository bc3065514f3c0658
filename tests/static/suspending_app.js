// A React app whose item route suspends until `window.arrive()`, with the manual's own options.
import { createElement as h, Suspense, use, useState } from "react";
import { createRoot } from "react-dom/client";
import { useHandrail } from "handrail/react";

const loaded = new Promise((done) => (window.arrive = done));
const Item = () => h("h2", null, use(loaded));
// The data has come, and React may still show the placeholder.
const queryClient = { isFetching: () => 0 };
const logout = () => localStorage.removeItem("token");

function App() {
  const [route, navigate] = useState("/");
  useHandrail({
    person: "someone",
    headers: () => ({ Authorization: `Bearer ${localStorage.getItem("token")}` }),
    route,
    navigate,
    onRead: () => (window.told = true),
    onChange: () => (window.told = true),
    /* from the manual */
  });
  return route !== "/" && h(Suspense, { fallback: h("p", { "data-slot": "skeleton" }, "…") }, h(Item));
}

createRoot(document.querySelector("main")).render(h(App));
