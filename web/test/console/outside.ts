import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const claims = { iss: "https://id.example.com", aud: "console-test" };

/** One server on loopback that plays all that is outside Kith: an identity provider, a webhook endpoint and another site. */
export class Outside {
  webhookStatus = 200;
  /** The bodies of the webhooks that it has accepted. */
  readonly delivered: string[] = [];

  private readonly keys = generateKeyPairSync("ed25519");
  private readonly server = createServer((incoming, answer) => void this.answer(incoming, answer).catch(() => answer.destroy()));

  static async start(): Promise<Outside> {
    const outside = new Outside();
    await once(outside.server.listen(0, "127.0.0.1"), "listening");
    return outside;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The flags that make Kith use it. */
  get flags(): string[] {
    return [`--webhook-url=${this.origin}/webhook`, `--jwks-url=${this.origin}/keys`, `--jwt-issuer=${claims.iss}`, `--jwt-audience=${claims.aud}`];
  }

  jwtFor(handle: string): string {
    const payload = { ...claims, sub: `id-${handle}`, preferred_username: handle, exp: Math.floor(Date.now() / 1000) + 600 };
    const signed = [{ alg: "EdDSA", kid: "only" }, payload].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${signed}.${sign(null, Buffer.from(signed), this.keys.privateKey).toString("base64url")}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(incoming: IncomingMessage, answer: ServerResponse): Promise<void> {
    const body = await text(incoming);
    if (incoming.url === "/keys") {
      answer.end(JSON.stringify({ keys: [{ ...this.keys.publicKey.export({ format: "jwk" }), kid: "only" }] }));
    } else if (incoming.url === "/webhook") {
      if (this.webhookStatus === 200) {
        this.delivered.push(body);
      }
      answer.writeHead(this.webhookStatus).end();
    } else {
      answer.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html><title>Another site</title>");
    }
  }
}
