// The token travels in the address's fragment, which a browser never sends to a server.
export async function call(path, options = {}) {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`/api/${path}`, { headers, ...options }).catch(() => {
    throw new Error("punchbench serve does not answer; has it stopped?");
  });
  if (!response.ok) {
    const refusal = await response.json().catch(() => ({ error: "serve failed; see its output" }));
    throw new Error(refusal.error);
  }
  return response;
}

export async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return (await call(`${path}?${new URLSearchParams(given)}`)).json();
}

export async function post(path, body = {}) {
  return (await call(path, { method: "POST", body: JSON.stringify(body) })).json();
}
