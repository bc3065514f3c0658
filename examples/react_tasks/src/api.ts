export const API = import.meta.env.VITE_API_URL ?? "http://localhost:8000";

export interface Task {
  id: number;
  title: string;
  done: boolean;
}

export const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

export async function api<T>(token: string, method: string, path: string, body?: object): Promise<T> {
  const headers = { ...bearer(token), "Content-Type": "application/json" };
  const response = await fetch(`${API}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}
