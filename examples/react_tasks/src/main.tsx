import "./style.css";
import "handrail/handrail.css";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { api } from "./api";
import { Tasks } from "./Tasks";

function App() {
  const [token, setToken] = useState(localStorage.getItem("token"));

  async function signIn() {
    const trial = await api<{ token: string }>("", "POST", "/trial");
    localStorage.setItem("token", trial.token);
    setToken(trial.token);
  }

  function signOut() {
    // Someone else may have signed in since, in another tab.
    if (localStorage.getItem("token") === token) localStorage.removeItem("token");
    setToken(null);
  }

  if (token) return <Tasks token={token} signOut={signOut} />;
  return (
    <main>
      <h1>Tasks</h1>
      <button onClick={signIn}>Start a trial</button>
    </main>
  );
}

createRoot(document.getElementById("root")!).render(<StrictMode><App /></StrictMode>);
