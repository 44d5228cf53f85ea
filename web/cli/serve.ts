import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { Failure } from './process.js';

/** With these a page is cross-origin isolated, and so may share memory with its workers. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const DEFAULT_PORT = 8080;

/** Serves a folder on loopback. Port 0 is any free one. */
export async function serveFolder(
  folder: string,
  port: number,
  headers: Record<string, string> = ISOLATION_HEADERS,
): Promise<{ server: Server; url: string }> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Failure(`${folder} is not a folder`);
  const server = createServer(
    sirv(folder, { dev: true, setHeaders: (reply) => reply.setHeaders(new Headers(headers)) }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

/** `wasmcl serve`, on the port that PORT names; without it, on 8080 or else on any free one. */
export async function serveAndPrintUrl(folder: string): Promise<void> {
  const { PORT } = process.env;
  const { url } = await serveFolder(folder, Number(PORT ?? DEFAULT_PORT)).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    if (PORT === undefined) return serveFolder(folder, 0);
    throw new Failure(`cannot listen on PORT=${PORT}: ${(error as Error).message}`);
  });
  console.log(`Serving ${url}`);
}
