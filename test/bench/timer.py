"""Starts each command that it is sent as a line of JSON, and answers with the milliseconds that it took.

Starting a program from the benchmark's own large process would add its copying to every figure.
"""

import json
import subprocess
import sys
import time

for line in sys.stdin:
    words, payload = json.loads(line)
    started = time.perf_counter()
    done = subprocess.run(words, input=payload.encode(), capture_output=True, check=True)
    elapsed = time.perf_counter() - started
    if b"deny" in done.stdout:
        sys.exit(f"{words} denied the call: {done.stdout!r}")
    print(elapsed * 1000, flush=True)
