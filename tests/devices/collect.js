// Collects the garbage of every thread, under node --expose-gc. A sleeping worker can be reached only by the inspector.
import { once } from 'node:events';
import { Session } from 'node:inspector/promises';

export async function collectEverywhere() {
  const [session, workers] = [new Session(), []];
  session.connect();
  session.on('NodeWorker.attachedToWorker', ({ params }) => workers.push(params.sessionId));
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: 'gc(), gc()' } });
  // The inspector does not keep Node alive.
  const timer = setInterval(() => {}, 100);
  for (const sessionId of workers) {
    const answer = once(session, 'NodeWorker.receivedMessageFromWorker');
    await Promise.all([answer, session.post('NodeWorker.sendMessageToWorker', { sessionId, message })]);
  }
  clearInterval(timer);
  session.disconnect();
  globalThis.gc();
}
