"""One kept-alive HTTP/1.1 connection. `http.client` would cost more than the app's whole decision."""

import socket

_END_OF_HEAD = b"\r\n\r\n"
_LENGTH = b"\r\ncontent-length:"


class StaleConnection(ConnectionError):
    """The other side had closed the connection before it answered anything."""


class Connection:
    def __init__(self, host: str, port: int, headers: bytes, timeout: float) -> None:
        self._socket = socket.create_connection((host, port), timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.headers = headers
        self._timeout = timeout

    @property
    def own_address(self) -> str:
        host, port = self._socket.getsockname()[:2]
        return f"{host}:{port}"

    def close(self) -> None:
        self._socket.close()

    def exchange(self, request: str, body: bytes, timeout: float) -> tuple[int, bytes]:
        """Sends `request` ("POST /path") in one write, and returns the answer's status and body."""
        if timeout != self._timeout:
            self._socket.settimeout(timeout)
            self._timeout = timeout
        try:
            self._socket.sendall(
                b"%b HTTP/1.1\r\n%bContent-Length: %d\r\n\r\n%b"
                % (request.encode(), self.headers, len(body), body)
            )
            data = self._receive()
        except ConnectionError as error:
            raise StaleConnection(str(error)) from error

        head, rest = self._read_until(_END_OF_HEAD, data)
        status = int(head[9:12])
        head = head.lower()
        _, has_length, after = head.partition(_LENGTH)
        if has_length:
            return status, self._read_at_least(int(after.partition(b"\r")[0]), rest)
        return status, self._read_chunks(rest) if b"chunked" in head else b""

    def _receive(self) -> bytes:
        data = self._socket.recv(65536)
        if not data:
            raise ConnectionError("the connection was closed")
        return data

    def _read_until(self, mark: bytes, data: bytes) -> tuple[bytes, bytes]:
        while mark not in data:
            data += self._receive()
        before, _, after = data.partition(mark)
        return before, after

    def _read_at_least(self, length: int, data: bytes) -> bytes:
        parts, received = [data], len(data)
        while received < length:
            parts.append(self._receive())
            received += len(parts[-1])
        return b"".join(parts)

    def _read_chunks(self, data: bytes) -> bytes:
        chunks: list[bytes] = []
        while True:
            line, data = self._read_until(b"\r\n", data)
            size = int(line, 16)
            data = self._read_at_least(size + 2, data)
            if size == 0:
                return b"".join(chunks)
            chunks.append(data[:size])
            data = data[size + 2 :]
