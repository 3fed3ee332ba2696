"""A client of `wavec worker`. Copy it into your project; it needs only Python's own library."""

import base64
import json
import subprocess
import threading


class WavecError(Exception):
    """A request failed. `details` has its message, and its line, column and hint where they are known."""

    def __init__(self, details):
        super().__init__(details["text"].rstrip())
        self.details = details


class Worker:
    """One warm compiler, which threads may share. It starts when first needed, and again if it has ended."""

    def __init__(self, command=("wavec",)):
        self._command = [*command, "worker"]
        self._lock = threading.Lock()
        self._process = None

    def compile(self, source, **options):
        """Takes IR as str or bytes. Returns a dict with "functions", and "binary" (bytes), "assembly" or both."""
        return self._request("compile", source, options)

    def assemble(self, text, **options):
        """Returns the bytes of an object, or of a code object with filetype="hsaco"."""
        return self._request("assemble", text, options)["binary"]

    def _request(self, command, source, options):
        given = {"source": source} if isinstance(source, str) else {"base64": base64.b64encode(source).decode()}
        answer = self._ask({"command": command, **given, **options})
        if "error" in answer:
            raise WavecError(answer["error"])
        if "base64" in answer:
            answer["binary"] = base64.b64decode(answer.pop("base64"))
        return answer

    def _ask(self, request):
        line = json.dumps(request).encode() + b"\n"
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            try:
                self._process.stdin.write(line)
                self._process.stdin.flush()
                answer = self._process.stdout.readline()
                if not answer.endswith(b"\n"):
                    raise RuntimeError("the wavec worker ended without an answer")
            except BaseException:
                # After Ctrl-C, the answer would otherwise go to the next request.
                self.close()
                raise
        return json.loads(answer)

    def close(self):
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
