/** Resolves in a task of its own. By a message, since timers are slowed to one a second in a hidden tab. */
export function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
