import { useState } from "react";

import { type Credential, type Session, signIn } from "./session";
import { ByCode, ByPassword, ByToken } from "./ways";

const ways = [
  { name: "Password", Way: ByPassword },
  { name: "Phone code", Way: ByCode },
  { name: "Token", Way: ByToken },
] as const;

export function SignIn({ message, onSignedIn }: { message?: string; onSignedIn: (session: Session) => void }) {
  const [chosen, choose] = useState<(typeof ways)[number]>(ways[0]);
  const enter = async (credential: Credential) => onSignedIn(await signIn(credential));
  return (
    <main className="gate">
      <h1 className="brand">kith <span>console</span></h1>
      {message && <p className="banner" role="status">{message}</p>}
      <div className="card padded stack">
        <div className="segments" role="group" aria-label="Sign in with">
          {ways.map((way) => <button key={way.name} aria-pressed={way === chosen} onClick={() => choose(way)}>{way.name}</button>)}
        </div>
        <chosen.Way enter={enter} />
      </div>
      <p className="quiet">To make an admin: <code>kith admin grant HANDLE</code></p>
    </main>
  );
}
