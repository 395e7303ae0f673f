// A caller that writes to its socket itself. Node's HTTP client is slower than the bare server, and would hold it back.
import { once } from 'node:events';
import { connect } from 'node:net';

/** `send` posts one request at a time, and gives the body of its answer. */
export async function openCaller(url: string, badge: string) {
  const { host, port } = new URL(url);
  const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let [text, answer] = ['', Promise.withResolvers<string>()];
  socket.on('error', (error) => answer.reject(error));
  socket.on('data', (more) => {
    text += more;
    if (text.endsWith('}')) answer.resolve(text.slice(text.indexOf('{')));
  });
  return {
    send(path: string, body: string) {
      [text, answer] = ['', Promise.withResolvers()];
      const head = `POST ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${badge}\r\n`;
      socket.write(`${head}Content-Length: ${body.length}\r\n\r\n${body}`);
      return answer.promise;
    },
    close: () => void socket.end(),
  };
}
